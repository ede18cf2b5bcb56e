package protocol

import "strings"

// Severity is the weight of a diagnostic.
type Severity uint64

// The severities.
const (
	Error   Severity = 1
	Warning Severity = 2
)

const diagnosticSeverity, diagnosticSummary, diagnosticDetail Field = 1, 2, 3

// Diagnostic encodes a message that Terraform shows with the resource's address.
func Diagnostic(severity Severity, summary, detail string) Message {
	return Message{}.PlusNumber(diagnosticSeverity, uint64(severity)).
		Plus(diagnosticSummary, []byte(strings.ToValidUTF8(summary, "?"))).
		Plus(diagnosticDetail, []byte(strings.ToValidUTF8(detail, "?")))
}

// Failure returns the text of the first error among diagnostics, or "".
func Failure(diagnostics []Message) string {
	for _, diagnostic := range diagnostics {
		if Severity(diagnostic.Number(diagnosticSeverity)) == Error {
			return "the provider says: " + strings.TrimSpace(diagnostic.Text(diagnosticSummary)+"\n"+diagnostic.Text(diagnosticDetail))
		}
	}
	return ""
}
