package awstags

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/aws-sdk-go-base/v2/diag"

	"tfx/rewrite"
)

const (
	// credentialsTimeout leaves time to answer a credential_process.
	credentialsTimeout = 2 * time.Minute
	requestTimeout     = 30 * time.Second
	// callTimeout bounds a call with all of the SDK's retries.
	callTimeout = 2 * time.Minute
	// busyWait is as long as the provider waits for a cluster.
	busyWait = 15 * time.Minute
	// newIDWait is how long EC2 is given to learn of an object that it has just listed.
	newIDWait = 30 * time.Second
	maxPause  = 10 * time.Second
)

// waits gives the errors that pass with time, and how long to wait for each.
var waits = map[string]time.Duration{
	"InvalidCacheClusterState":     busyWait,
	"InvalidReplicationGroupState": busyWait,
	"ResourceContention":           busyWait,
	"ResourceInUse":                busyWait,
	"InvalidInstanceID.NotFound":   newIDWait,
	"InvalidVolume.NotFound":       newIDWait,
}

// Error is a failed call. It leaves out AWS's message, which can quote a tag value.
type Error struct {
	// Action is the IAM action.
	Action string
	Target string
	// Code is AWS's error code, if it answered.
	Code  string
	cause string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s on %s failed: %s", e.Action, strconv.Quote(e.Target), e.cause)
}

func hasCode(err error, codes ...string) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, failed.Code)
}

// describe returns an error's code, and its cause in words that are safe to print.
func describe(err error) (code, cause string) {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		code = refused.ErrorCode()
	}
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	timeout, isNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return code, "interrupted"
	case strings.Contains(code, "AccessDenied") || code == "UnauthorizedOperation":
		return code, "denied (" + code + ")"
	case strings.Contains(code, "Throttl") || code == "RequestLimitExceeded":
		return code, "throttled (" + code + ")"
	case code == "TagLimitExceeded" || strings.HasPrefix(code, "TagQuotaPerResourceExceeded") || code == "LimitExceeded":
		return code, "the limit of 50 tags, foreign ones included, is reached (" + code + ")"
	case waits[code] == busyWait:
		return code, "it is not available (" + code + ")"
	case code != "":
		return code, strings.Trim(strconv.Quote(code), `"`)
	case errors.Is(err, context.DeadlineExceeded) || isNetwork && timeout.Timeout():
		return code, "timed out"
	case isNetwork:
		return code, "the endpoint could not be reached"
	case answered:
		return code, "HTTP status " + strconv.Itoa(response.HTTPStatusCode())
	default:
		return code, "the request could not be made"
	}
}

// credentialsError leaves out the detail, which can quote a credential_process's output.
func credentialsError(failure diag.Diagnostic) error {
	cause := "no valid source"
	if withErr, ok := failure.(diag.DiagnosticWithErr); ok {
		if code, described := describe(withErr.Err()); code != "" {
			cause = described
		}
	}
	if awsbase.IsCannotAssumeRoleError(failure) {
		return fmt.Errorf("sts:AssumeRole for the provider's role failed: %s", cause)
	}
	return fmt.Errorf("getting the provider's credentials failed: %s", cause)
}

// call makes one AWS call. The SDK retries throttling and server errors; a
// patient call also waits for an object that is new or busy.
func (a *Alias) call(ctx context.Context, access rewrite.Access, action, target string, send func(context.Context, aws.Config) error) error {
	config, err := a.config(ctx, access)
	if err != nil {
		return err
	}
	for started, pause := time.Now(), time.Second; ; pause = min(2*pause, maxPause) {
		attempt, cancel := context.WithTimeout(ctx, callTimeout)
		err := send(attempt, config)
		cancel()
		if err == nil {
			a.log.Debug("called AWS", "action", action, "target", target, "region", config.Region)
			return nil
		}
		code, cause := describe(err)
		a.log.Debug("AWS call failed", "action", action, "target", target, "region", config.Region, "cause", cause)
		if !access.Patient || time.Since(started) >= waits[code] {
			return &Error{Action: action, Target: target, Code: code, cause: cause}
		}
		if a.Pause(ctx, pause) != nil {
			return &Error{Action: action, Target: target, cause: "interrupted while " + cause}
		}
	}
}

// Pause implements rewrite.Cloud.
func (*Alias) Pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return errors.New("interrupted while waiting for AWS")
	case <-time.After(duration):
		return nil
	}
}

// endpoint overrides a client's endpoint with the provider's, if it has one.
func (a *Alias) endpoint(service string, current **string) {
	if url := a.endpoints.text(service); url != "" {
		*current = &url
	}
}
