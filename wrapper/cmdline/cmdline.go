// Package cmdline reads a Terraform command line the way Terraform does. It
// never changes one.
package cmdline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"tfx/wrapper/environ"
)

// Command is what tfx needs to know of a command line.
type Command struct {
	// Dir is the value of -chdir, or ".".
	Dir string
	// Name is the subcommand. It is "" where Terraform will only print help,
	// its version, completions or a usage error.
	Name string
	// PlanFile is the saved plan that an apply names.
	PlanFile string
	// StateFile is the value of -state.
	StateFile string
	// Replacing lists the resource types that -replace names.
	Replacing []string
}

// UsesProvider reports whether the command reads or changes resources.
func (c Command) UsesProvider() bool {
	return slices.Contains([]string{"plan", "apply", "destroy", "refresh", "import"}, c.Name)
}

// Parse reads args, which leave out the program's name, with TF_CLI_ARGS.
func Parse(args []string, env environ.Env) Command {
	dir, args, ok := SplitChdir(args)
	command := Command{Dir: dir}
	if ok {
		args, ok = withEnvArgs(args, env)
	}
	at := subcommandIndex(args)
	if !ok || at < 0 || onlyInforms(args) || env.Get("COMP_LINE") != "" {
		return command
	}
	command.Name = args[at]
	command.readFlags(args[at+1:])
	return command
}

// SplitChdir takes the -chdir option off args. It reports false if the option has no value.
func SplitChdir(args []string) (dir string, rest []string, ok bool) {
	dir, rest = ".", args
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			break
		}
		if arg == "-chdir" || arg == "-chdir=" {
			return ".", args, false
		}
		if value, found := strings.CutPrefix(arg, "-chdir="); found {
			dir, rest = value, slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return dir, rest, true
}

func subcommandIndex(args []string) int {
	return slices.IndexFunc(args, func(arg string) bool { return arg != "" && arg[0] != '-' })
}

// withEnvArgs puts the arguments from the environment after the subcommand.
func withEnvArgs(args []string, env environ.Env) ([]string, bool) {
	at, names := subcommandIndex(args), []string{"TF_CLI_ARGS"}
	if at >= 0 {
		names = append(names, "TF_CLI_ARGS_"+args[at])
	}
	for _, name := range names {
		extra, err := shellwords.Parse(env.Get(name))
		if err != nil {
			return nil, false
		}
		args = slices.Insert(slices.Clone(args), at+1, extra...)
	}
	return args, true
}

func onlyInforms(args []string) bool {
	flags := args
	if end := slices.Index(args, "--"); end >= 0 {
		flags = args[:end]
	}
	return slices.ContainsFunc(args, func(arg string) bool { return arg == "-v" || arg == "-version" || arg == "--version" }) ||
		slices.ContainsFunc(flags, func(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" })
}

// takesValue lists the flags whose value may be the next argument.
var takesValue = []string{
	"backup", "config", "deprecation", "exclude", "exclude-file", "generate-config-out", "invoke", "json-into",
	"lock-timeout", "out", "parallelism", "replace", "state", "state-out", "target", "target-file", "var", "var-file",
}

func (c *Command) readFlags(args []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		args = args[1:]
		if name == "" {
			break
		}
		if !hasValue && len(args) > 0 && slices.Contains(takesValue, name) {
			value, args = args[0], args[1:]
		}
		switch name {
		case "state":
			c.StateFile = value
		case "replace":
			c.Replacing = append(c.Replacing, regexp.MustCompile(`\baws_\w+`).FindAllString(value, -1)...)
		}
	}
	if c.Name == "apply" && len(args) > 0 {
		c.PlanFile = args[0]
	}
}
