package rewrite

import (
	"maps"
	"slices"
	"strings"
)

// Tags are tag values by key.
type Tags map[string]string

func (t Tags) has(key string) bool { _, ok := t[key]; return ok }

func (t Tags) holds(key, value string) bool { have, ok := t[key]; return ok && have == value }

// overlaid returns t with the values of top laid over it.
func (t Tags) overlaid(top Tags) Tags {
	merged := make(Tags, len(t)+len(top))
	maps.Copy(merged, t)
	maps.Copy(merged, top)
	return merged
}

// missingFrom returns the keys of t that other lacks.
func (t Tags) missingFrom(other Tags) []string {
	return filter(sortedKeys(t), func(key string) bool { return !other.has(key) })
}

// differingFrom returns the keys of t that other lacks, or has another value for.
func (t Tags) differingFrom(other Tags) []string {
	return filter(sortedKeys(t), func(key string) bool { return !other.holds(key, t[key]) })
}

func (t Tags) only(keys []string) Tags {
	kept := maps.Clone(t)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !slices.Contains(keys, key) })
	return kept
}

// ProviderTags are the tag settings of one provider alias.
type ProviderTags struct {
	Defaults        Tags
	IgnoredKeys     []string
	IgnoredPrefixes []string
}

// manages reports whether the provider would read or write key at all.
func (p ProviderTags) manages(key string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return !hasPrefix("aws:") && !slices.Contains(p.IgnoredKeys, key) && !slices.ContainsFunc(p.IgnoredPrefixes, hasPrefix)
}

func (p ProviderTags) managed(tags Tags) Tags {
	kept := maps.Clone(tags)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !p.manages(key) })
	return kept
}
