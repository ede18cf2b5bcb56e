package rewrite

import (
	"slices"
	"strings"
)

// Policy is the user's settings. The zero Policy is the default.
type Policy struct {
	// Rules turns rules on or off by name.
	Rules map[string]bool
	// Enforce lists foreign keys that Terraform is to see and delete.
	Enforce []Pattern
	// Expected lists foreign keys that are kept without a warning.
	Expected []Pattern
}

// Enabled reports whether rule is on.
func (p Policy) Enabled(rule Rule) bool {
	if on, set := p.Rules[rule.Name]; set {
		return on
	}
	return !rule.OptIn
}

// Pattern matches tag keys on resources. In both parts * stands for any text.
type Pattern struct {
	Type, Key string
}

// Matches reports whether key on a resource of the given type fits.
func (p Pattern) Matches(resourceType, key string) bool {
	return glob(p.Type, resourceType) && glob(p.Key, key)
}

// glob is not path.Match, whose * stops at the slash that many keys hold.
func glob(pattern, name string) bool {
	start, rest, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, start)
	if !ok || !wild {
		return ok && name == ""
	}
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}

func anyMatches(patterns []Pattern, resourceType, key string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Matches(resourceType, key) })
}
