package rewrite

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// EC2 does not say which volumes an instance was launched with. Those are
// created already attached, all at once. Any other volume must first become
// available, and can be attached only once the instance runs.
const (
	bornAttachedWithin = 2 * time.Second
	launchTakes        = 5 * time.Second
)

// launchVolumes returns the instance's own volumes: the root, those it was
// launched with, and those that config declares as its ebs_block_device.
func launchVolumes(c *call, instanceID string, instance, config Object) ([]Volume, error) {
	if c.volumes == nil {
		volumes, err := c.cloud.Volumes(c.ctx, c.access, instanceID)
		if err != nil || len(volumes) == 0 {
			return nil, err
		}
		c.volumes = volumes
	}
	root, _ := rootDevice.block(instance)
	launched := slices.MinFunc(c.volumes, func(a, b Volume) int { return a.Attached.Compare(b.Attached) }).Attached
	return filter(c.volumes, func(v Volume) bool {
		return v.ID == text(field(root, "volume_id")) ||
			slices.Contains(ebsDevices(config), site{attr: attrEBSDevice, device: v.Device}) ||
			v.Attached.Sub(v.Created) <= bornAttachedWithin && v.Attached.Sub(launched) <= launchTakes
	}), nil
}

// defaultsReachVolumes reports whether this provider gives default tags to an instance's volumes.
func defaultsReachVolumes(instance Object) bool { return rootDevice.hasSlot(instance, attrTagsAll) }

// commonTags returns the tags of volumes as one map. Where they disagree the
// value lists what they hold, so the key stays ours and plans as a change.
func commonTags(volumes []Volume) Tags {
	common := Tags{}
	for _, volume := range volumes {
		maps.Copy(common, volume.Tags)
	}
	for key := range common {
		values := map[string]bool{}
		for _, volume := range volumes {
			value, ok := volume.Tags[key]
			if !ok {
				value = "(absent)"
			}
			values[value] = true
		}
		common[key] = strings.Join(sortedKeys(values), " | ")
	}
	return common
}

// writeVolumes makes the change from before to after on volumes.
func writeVolumes(c *call, where site, volumes []Volume, before, after Tags) error {
	var writes []Write
	for _, volume := range volumes {
		writes = append(writes, volume.work(c.settings.managed(before), c.settings.managed(after), claim{}))
	}
	writes = slices.DeleteFunc(writes, Write.empty)
	if len(writes) > 0 {
		c.volumes = nil
	}
	return c.write(where, writes)
}
