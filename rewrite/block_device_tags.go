package rewrite

import "maps"

// The provider plans an edit to an ebs_block_device's tags, and never makes it.
func blockDeviceTags() Rule {
	return Rule{
		Name:    "block-device-tags",
		Summary: "Writes edits of ebs_block_device tags to that volume.",
		hooks:   []hooks{{matches: ofType(typeInstance), apply: applyDeviceTags}},
	}
}

func applyDeviceTags(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || change.creates() {
		return result, err
	}
	for _, device := range ebsDevices(change.Config) {
		before, after := device.slotTags(change.Prior, attrTags), device.slotTags(change.Next, attrTags)
		if !device.known(change.Next) || maps.Equal(before, after) {
			continue
		}
		volumes, err := launchVolumes(c, change.Prior.text("id"), change.Prior, change.Config)
		if err != nil {
			return result, err
		}
		volumes = filter(volumes, func(v Volume) bool { return v.Device == device.device })
		if err := writeVolumes(c, device, volumes, before, after); err != nil {
			return result, err
		}
		result.Value = device.edit(device.hiding(result.Value, before.missingFrom(after), change.Next), func(_ string, items entries) {
			maps.Copy(items, device.entries(change.Next, attrTags))
		})
	}
	return result, nil
}
