package rewrite

import (
	"regexp"
	"strings"
)

const typeCacheCluster = "aws_elasticache_cluster"

// A replication group's tags matter on its clusters, which are what AWS bills.
// Old providers drop edits, and none notices a cluster that has drifted.
func elastiCacheMembers() Rule {
	group := memberSet{
		resourceType: "aws_elasticache_replication_group",
		site:         topLevel,
		list:         cacheGroupMembers,
		// A provider with tags_all tags the group itself, and AWS copies from there.
		copiedByAWS: func(group Object) bool { return group.has(attrTagsAll) },
	}
	return Rule{
		Name:    "elasticache-members",
		Summary: "Carries a replication group's tags to every member cluster, and tags new replicas.",
		hooks:   []hooks{group.hooks(), {matches: ofType(typeCacheCluster), apply: tagNewReplica}},
	}
}

var generatedSuffix = regexp.MustCompile(`^(-\d{4})?-\d{3}$`)

func cacheGroupMembers(c *call, group Object) ([]Member, error) {
	members, err := c.members(CacheGroupClusters, group.text("id"))
	for i, member := range members {
		// A cluster that AWS did not name was made on its own, perhaps by another configuration.
		suffix, named := strings.CutPrefix(member.ID, strings.ToLower(group.text("id")))
		members[i].choosesValues = !named || !generatedSuffix.MatchString(suffix)
	}
	return members, err
}

// tagNewReplica writes the tags that old providers leave out when they add a cluster to a group.
func tagNewReplica(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || !change.creates() || change.Next.text("replication_group_id") == "" {
		return result, err
	}
	wanted := c.settings.managed(c.applying(topLevel, change.Next))
	missing := wanted.differingFrom(topLevel.tags(result.Value))
	if len(missing) == 0 {
		return result, nil
	}
	c.label, c.identity = result.Value.label(), Identify(c.resource.Type, result.Value)
	replica := memberSet{site: topLevel, list: func(c *call, cluster Object) ([]Member, error) {
		return c.members(CacheCluster, cluster.text("id"))
	}}
	if err := replica.sync(c, result.Value, nil, wanted, 0); err != nil {
		c.record(Finding{Kind: Unfinished, Where: attrTags, Cause: err.Error()})
		return result, nil
	}
	result.Value = withTags(topLevel.copying(result.Value, change.Next, missing), wanted, missing, attrTagsAll)
	return result, nil
}
