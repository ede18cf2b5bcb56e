package rewrite

import (
	"maps"
	"slices"
)

// claim is what other resources in the state say of a member's tags.
type claim struct {
	tags Tags
	// whole is set if the member has a resource of its own.
	whole bool
}

// claimsIn returns the claims of resources, by member id.
func claimsIn(resources []Stored) map[string]claim {
	claims := map[string]claim{}
	add := func(id string, tags Tags, whole bool) {
		claims[id] = claim{tags: claims[id].tags.overlaid(tags), whole: whole || claims[id].whole}
	}
	for _, r := range resources {
		switch r.Type {
		case typeCacheCluster, typeInstance, "aws_ebs_volume":
			add(r.Value.text("id"), topLevel.tags(r.Value), true)
		case "aws_ec2_tag":
			add(r.Value.text("resource_id"), Tags{r.Value.text("key"): r.Value.text("value")}, false)
		case "aws_autoscaling_group_tag":
			add(r.Value.text("autoscaling_group_name"), tagBlocks.tags(r.Value), false)
		}
	}
	return claims
}

// work returns what m needs when its resource's tags go from before to after.
func (m Member) work(before, after Tags, claimed claim) Write {
	write := Write{Member: m, Set: Tags{}}
	for _, key := range sortedKeys(before.overlaid(after)) {
		value, wanted := after[key]
		current, has := m.Tags[key]
		changes := !wanted || !before.holds(key, value)
		switch own, isClaimed := claimed.tags[key]; {
		case m.reserved.has(key):
		case isClaimed:
			// The provider, or AWS, may have copied the change over the member's own value.
			if changes && !m.Tags.holds(key, own) && (has == wanted && current == value) {
				write.Set[key] = own
			}
		case claimed.whole && !changes:
		case m.choosesValues && !claimed.whole && has && !before.holds(key, current):
		case !wanted && has:
			write.Remove = append(write.Remove, key)
		case wanted && !m.Tags.holds(key, value):
			write.Set[key] = value
		}
	}
	return write
}

// memberWork returns the writes that members need.
func memberWork(c *call, members []Member, before, after Tags) []Write {
	plan := func(claims map[string]claim) []Write {
		var writes []Write
		for _, member := range members {
			writes = append(writes, member.work(before, after, claims[member.ID]))
		}
		return slices.DeleteFunc(writes, Write.empty)
	}
	writes := plan(nil)
	mayRestore := !maps.Equal(before, after) && slices.ContainsFunc(members, func(m Member) bool { return m.choosesValues })
	if len(writes) == 0 && !mayRestore {
		return nil
	}
	// Without the state, a member that may choose its values still keeps them.
	resources, err := c.run.Workspace.Resources(c.ctx)
	if err != nil {
		return writes
	}
	claims := claimsIn(resources)
	delete(claims, c.identity.ID)
	return plan(claims)
}

func workFinding(kind Kind, where site, writes []Write) Finding {
	finding, keys := Finding{Kind: kind, Where: where.String()}, map[string]bool{}
	for _, write := range writes {
		finding.Members = append(finding.Members, write.Member.ID)
		for _, key := range append(sortedKeys(write.Set), write.Remove...) {
			keys[key] = true
		}
	}
	slices.Sort(finding.Members)
	finding.Keys = sortedKeys(keys)
	return finding
}

func (c *call) write(where site, writes []Write) error {
	if len(writes) == 0 {
		return nil
	}
	if err := c.cloud.Write(c.ctx, c.access, writes); err != nil {
		return err
	}
	c.record(workFinding(Written, where, writes))
	return nil
}
