package workdir

import "strings"

const (
	terraformRegistry = "registry.terraform.io"
	tofuRegistry      = "registry.opentofu.org"
)

// qualify returns a provider's address in the lock file's form.
func (d Dir) qualify(source string) string {
	source = strings.ToLower(source)
	if !strings.Contains(source, "/") {
		source = "hashicorp/" + source
	}
	switch {
	case strings.Count(source, "/") > 1:
		return source
	case d.Tofu:
		return tofuRegistry + "/" + source
	default:
		return terraformRegistry + "/" + source
	}
}

// isAWS takes forks and private copies of the provider too.
func isAWS(source string) bool { return strings.HasSuffix(source, "/aws") }
