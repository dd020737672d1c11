package rules

var apiRules []Rule
