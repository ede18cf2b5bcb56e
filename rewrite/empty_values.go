package rewrite

func emptyValues() Rule { return Rule{Name: "empty-values"} }
