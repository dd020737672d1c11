package rules

var contentRules []Rule
