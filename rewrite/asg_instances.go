package rewrite

import "github.com/zclconf/go-cty/cty"

// Auto Scaling gives a group's tags only to instances that it launches later.
func asgInstances() Rule {
	group := memberSet{
		resourceType: typeASG,
		site:         tagBlocks,
		receipt:      "warm_pool_size",
		writesFirst:  true,
		passes:       func(block cty.Value) bool { return field(block, attrPropagate).RawEquals(cty.True) },
		list: func(c *call, group Object) ([]Member, error) {
			return scalingGroupInstances(c, group.text("id"))
		},
	}
	return Rule{
		Name:    "asg-instances",
		Summary: "Carries an Auto Scaling group's propagate_at_launch tags to its running instances.",
		OptIn:   true,
		hooks:   []hooks{group.hooks()},
	}
}

func scalingGroupInstances(c *call, name string) ([]Member, error) {
	instances, err := c.members(ScalingGroupInstances, name)
	return choosingValues(instances), err
}

func choosingValues(members []Member) []Member {
	for i := range members {
		members[i].choosesValues = true
	}
	return members
}
