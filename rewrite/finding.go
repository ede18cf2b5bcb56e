package rewrite

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind says what a rule found.
type Kind string

// The kinds of finding.
const (
	Kept        Kind = "kept"        // foreign keys stay
	Expected    Kind = "expected"    // foreign keys stay, and the settings expect them
	TakenOver   Kind = "taken-over"  // foreign keys become ours
	Lost        Kind = "lost"        // foreign keys go with a replaced object
	AtRisk      Kind = "at-risk"     // foreign keys go if -replace names this resource
	Removed     Kind = "removed"     // the plan deletes keys that are in state
	Deleting    Kind = "deleting"    // the first removal of a run, which points to `tfx tags release`
	Doubtful    Kind = "doubtful"    // the plan deletes keys that plain Terraform stores and never deletes
	Unrefreshed Kind = "unrefreshed" // a removal will not start the instance refresh that it otherwise would
	Changing    Kind = "changing"    // the plan adds or changes keys of ours
	Released    Kind = "released"    // keys were dropped from state alone
	Suppressed  Kind = "suppressed"  // a false diff was removed
	Duplicate   Kind = "duplicate"   // several tag blocks share a key
	Pending     Kind = "pending"     // the apply will write to members
	Following   Kind = "following"   // members will get the planned change, as AWS promises
	Stranded    Kind = "stranded"    // members are stale, but no plan can carry the work
	Unannounced Kind = "unannounced" // members were left alone, since the plan did not announce them
	Unchecked   Kind = "unchecked"   // AWS could not be asked
	Unfinished  Kind = "unfinished"  // members of a new resource were not tagged
	Written     Kind = "written"     // tfx wrote to AWS
)

// Finding is a decision of a rule. It holds keys and never values, since the
// provider is not told which values are sensitive.
type Finding struct {
	Rule     string   `json:"rule"`
	Kind     Kind     `json:"kind"`
	Resource string   `json:"id"`
	Where    string   `json:"where"`
	Keys     []string `json:"keys,omitempty"`
	Members  []string `json:"members,omitempty"`
	Cause    string   `json:"cause,omitempty"`
}

// Warning returns the text that Terraform is to show, or "" for a quiet
// finding. Terraform folds warnings that share a summary, so each one that
// must be read has the resource's id in it.
func (f Finding) Warning() (summary, detail string) {
	id, keys, members := strconv.Quote(f.Resource), Quoted(f.Keys), abridged(f.Members)
	switch f.Kind {
	case Kept:
		summary = "tfx kept tags that Terraform does not own"
		detail = fmt.Sprintf("Set by someone else and left in %s: %s. They go only if the object is replaced or destroyed. `tfx tags` lists them all.", f.Where, keys)
	case TakenOver:
		summary = "Terraform takes over tags on " + id
		detail = fmt.Sprintf("Someone else has already set %s in %s. After this apply, the configuration decides their values and can delete them.", keys, f.Where)
	case Lost:
		summary = "Replacing " + id + " loses tags that Terraform does not own"
		detail = fmt.Sprintf("The new object will not have %s in %s.", keys, f.Where)
	case AtRisk:
		summary = "If -replace names " + id + ", it loses tags that Terraform does not own"
		detail = fmt.Sprintf("A new object would not have %s in %s.", keys, f.Where)
	case Deleting:
		summary = "This plan deletes tags"
		detail = "If someone else set them, `tfx tags release` drops them from state and leaves them in AWS."
	case Doubtful:
		summary = "tfx will delete tags from a volume of " + id
		detail = fmt.Sprintf("In state but not in %s: %s. Plain Terraform stores other people's tags there too. If these are, release them before you apply.", f.Where, keys)
	case Unrefreshed:
		summary = "Removing tags from " + id + " does not itself start an instance refresh"
		detail = fmt.Sprintf("%s may have come from default_tags, which never start one.", keys)
	case Duplicate:
		summary = "Several tag blocks of " + id + " share a key"
		detail = fmt.Sprintf("A group holds one value for %s. tfx keeps the live value if a block declares it, and otherwise writes the one that sorts first. Remove the extra blocks.", keys)
	case Pending:
		summary = "tfx will update tags on the members of " + id
		detail = fmt.Sprintf("Members: %s.\nKeys: %s.\nUnder ignore_changes = all, Terraform drops this update.", members, keys)
	case Stranded:
		summary = "Members of " + id + " have stale tags"
		detail = fmt.Sprintf("Members: %s.\nKeys: %s.\nWith this provider version the plan can carry only changes to the resource's own tags.", members, keys)
	case Unannounced:
		summary = "tfx left the members of " + id + " alone"
		detail = "The approved plan does not announce writes to them. It may have been made with other settings."
	case Unchecked:
		summary = "tfx could not check the tags of " + id
		detail = fmt.Sprintf("%s.\nThe plan for %s is the provider's own.", f.Cause, f.Where)
	case Unfinished:
		summary = "tfx could not tag the members of " + id
		detail = f.Cause + ".\nThe resource was created, and the next plan shows the work that is left."
	case Expected, Removed, Changing, Released, Suppressed, Following, Written:
		return "", ""
	}
	return summary, detail + " (" + f.Rule + ")"
}

// Quoted lists names so that none can pass for markup or a terminal escape.
func Quoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

func abridged(names []string) string {
	const most = 20
	if len(names) <= most {
		return Quoted(names)
	}
	return fmt.Sprintf("%s and %d more", Quoted(names[:most]), len(names)-most)
}
