package rules

var listingRules []Rule
