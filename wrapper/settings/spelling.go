package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"tfx/rewrite"
)

// UnknownTypes describes each resource block of policy that matches none of a provider's types.
func UnknownTypes(policy rewrite.Policy, types []string) []string {
	var problems []string
	for _, pattern := range slices.Concat(policy.Enforce, policy.Expected) {
		matches := func(name string) bool { return rewrite.Pattern{Type: pattern.Type}.Matches(name, "") }
		if len(types) > 0 && !slices.ContainsFunc(types, matches) {
			problems = append(problems, fmt.Sprintf("The block for %q has no effect. Did you mean %q?", pattern.Type, nearest(pattern.Type, types)))
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

func nearest(word string, names []string) string {
	distance := func(name string) int { return levenshtein.Distance(name, strings.ToLower(word), nil) }
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
