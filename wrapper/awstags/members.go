package awstags

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"

	"tfx/rewrite"
)

// Members implements rewrite.Cloud.
func (a *Alias) Members(ctx context.Context, access rewrite.Access, kind rewrite.MemberKind, name string) ([]rewrite.Member, error) {
	switch kind {
	case rewrite.Instance:
		return a.instances(ctx, access, "instance-id", name)
	case rewrite.ScalingGroup:
		return a.scalingGroup(ctx, access, name)
	case rewrite.ScalingGroupInstances:
		return a.instances(ctx, access, "tag:aws:autoscaling:groupName", name)
	case rewrite.CacheCluster:
		return a.cacheCluster(ctx, access, name)
	case rewrite.CacheGroupClusters:
		return a.cacheGroupClusters(ctx, access, name)
	default:
		return nil, errors.ErrUnsupported
	}
}

// Write implements rewrite.Cloud. A member that fails does not hold up the others.
func (a *Alias) Write(ctx context.Context, access rewrite.Access, writes []rewrite.Write) error {
	var ec2Writes []rewrite.Write
	var failure error
	for _, write := range writes {
		switch write.Member.Service {
		case rewrite.EC2:
			ec2Writes = append(ec2Writes, write)
		case rewrite.ElastiCache:
			failure = cmp.Or(failure, a.writeCacheCluster(ctx, access, write))
		case rewrite.AutoScaling:
			failure = cmp.Or(failure, a.writeScalingGroup(ctx, access, write))
		}
	}
	return cmp.Or(failure, a.writeEC2(ctx, access, ec2Writes))
}

func tagsFrom[T any](list []T, pair func(T) (key, value *string)) rewrite.Tags {
	tags := rewrite.Tags{}
	for _, item := range list {
		key, value := pair(item)
		tags[aws.ToString(key)] = aws.ToString(value)
	}
	return tags
}
