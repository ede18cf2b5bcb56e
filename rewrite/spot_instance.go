package rewrite

// The provider tags a spot request, and never the instance that fulfils it.
func spotInstance() Rule {
	request := memberSet{resourceType: typeSpotRequest, site: topLevel, list: spotMembers, receipt: "spot_bid_status"}
	return Rule{
		Name:    "spot-instance",
		Summary: "Carries a spot request's tags to its instance and that instance's launch volumes.",
		hooks:   []hooks{request.hooks()},
	}
}

func spotMembers(c *call, request Object) ([]Member, error) {
	instanceID := request.text("spot_instance_id")
	if instanceID == "" {
		return nil, nil
	}
	members, err := c.members(Instance, instanceID)
	if err != nil || len(members) == 0 {
		return nil, err
	}
	c.volumes = nil
	volumes, err := launchVolumes(c, instanceID, request, Object{})
	root, _ := rootDevice.block(request)
	for _, volume := range volumes {
		device := site{attr: attrEBSDevice, device: volume.Device}
		if volume.ID == text(field(root, "volume_id")) {
			device = rootDevice
		}
		volume.reserved = volumeTags.tags(request).overlaid(device.slotTags(request, attrTags))
		members = append(members, volume.Member)
	}
	return members, err
}
