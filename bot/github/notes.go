package github

import "context"

// APIURL returns the base of the API that issues the installation's tokens.
func (i *Installation) APIURL() string { return i.api.base.String() }

// Token returns the installation's token, for requests to that API which a
// review can do without. It gives none while a rate limit is in force.
func (i *Installation) Token(ctx context.Context) (string, error) {
	if failure := i.api.limit.inForce(); failure != nil {
		return "", failure
	}
	return i.transport.tokens.Load().Token(ctx)
}
