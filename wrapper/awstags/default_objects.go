package awstags

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"tfx/rewrite"
)

// DefaultObjectTags implements rewrite.Cloud.
func (a *Alias) DefaultObjectTags(ctx context.Context, access rewrite.Access, kind rewrite.DefaultObject, match map[string]string) (rewrite.Tags, error) {
	var filters []types.Filter
	for name, value := range match {
		// Only aws_default_security_group may leave its VPC out, and then means the default one.
		if name == "vpc-id" && value == "" {
			vpcs, err := a.defaultObjects(ctx, access, rewrite.DefaultVPC, []types.Filter{ec2Filter("is-default", "true")})
			if err != nil || len(vpcs) == 0 {
				return nil, err
			}
			value = vpcs[0].id
		}
		filters = append(filters, ec2Filter(name, value))
	}
	objects, err := a.defaultObjects(ctx, access, kind, filters)
	if err != nil || len(objects) == 0 {
		return nil, err
	}
	return ec2Tags(objects[0].tags), nil
}

type defaultObject struct {
	id   string
	tags []types.Tag
}

func (a *Alias) defaultObjects(ctx context.Context, access rewrite.Access, kind rewrite.DefaultObject, filters []types.Filter) ([]defaultObject, error) {
	var found []defaultObject
	describe := func(action string, send func(context.Context, *ec2.Client) error) ([]defaultObject, error) {
		err := a.callEC2(ctx, access, action, "the default object", send)
		return found, err
	}
	// Without MaxResults each of these calls returns every match in one page.
	switch kind {
	case rewrite.DefaultVPC:
		return describe("DescribeVpcs", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: filters})
			if err == nil && len(out.Vpcs) > 0 {
				found = []defaultObject{{id: *out.Vpcs[0].VpcId, tags: out.Vpcs[0].Tags}}
			}
			return err
		})
	case rewrite.DefaultSubnet:
		return describe("DescribeSubnets", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: filters})
			if err == nil && len(out.Subnets) > 0 {
				found = []defaultObject{{tags: out.Subnets[0].Tags}}
			}
			return err
		})
	case rewrite.DefaultSecurityGroup:
		return describe("DescribeSecurityGroups", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: filters})
			if err == nil && len(out.SecurityGroups) > 0 {
				found = []defaultObject{{tags: out.SecurityGroups[0].Tags}}
			}
			return err
		})
	case rewrite.DefaultRouteTable:
		return describe("DescribeRouteTables", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: filters})
			if err == nil && len(out.RouteTables) > 0 {
				found = []defaultObject{{tags: out.RouteTables[0].Tags}}
			}
			return err
		})
	case rewrite.DefaultNetworkACL:
		return describe("DescribeNetworkAcls", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeNetworkAcls(ctx, &ec2.DescribeNetworkAclsInput{Filters: filters})
			if err == nil && len(out.NetworkAcls) > 0 {
				found = []defaultObject{{tags: out.NetworkAcls[0].Tags}}
			}
			return err
		})
	default:
		return describe("DescribeDhcpOptions", func(ctx context.Context, client *ec2.Client) error {
			out, err := client.DescribeDhcpOptions(ctx, &ec2.DescribeDhcpOptionsInput{Filters: filters})
			if err == nil && len(out.DhcpOptions) > 0 {
				found = []defaultObject{{tags: out.DhcpOptions[0].Tags}}
			}
			return err
		})
	}
}
