package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// pipInstall also matches "python3 -m pip -q install" and "$(VENV)/bin/pip3.12 install".
	pipInstall = regexp.MustCompile(`(?i)(\buv\s+)?\bpip[\d.]*(?:\.exe)?["')}]?(?:\s+-\S+)*\s+install\b`)
	// shellWord is a quoted string, an operator that ends a command, or any other word.
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;|&])+|[;|&]`)
	// assignment is "ARG X=1", "ENV X 1", "export X=1", make's "X := 1" and YAML's "X: 1".
	assignment = regexp.MustCompile(`^\s*(?:(?:ARG|ENV|export|readonly|local)\s+)?([A-Za-z_][\w-]*)(?:\s*[:?]?=\s*|:\s+|\s+)["']?([^\s"']{1,200})["']?\s*$`)
	// variableUse is "${{ env.X }}", "${X}", "${X:-default}", "$(X)" or "$X".
	variableUse = regexp.MustCompile(`\$\{\{\s*(?:[\w-]+\.)*([\w-]+)\s*\}\}|\$[{(](\w+)(?::?-([^})]*))?[})]|\$(\w+)`)
	// upgradeOption makes pip take the newest release, whatever is installed. "-qU" is one too.
	upgradeOption = regexp.MustCompile(`^(?:--upgrade|--force-reinstall|--ignore-installed|-[qv]*[UI][qv]*)$`)
	// projectInstall installs whatever the project in the working folder declares.
	projectInstall = regexp.MustCompile(`\b(?:pulumi|poetry|pipenv|pdm|pixi|uv)\s+(?:install|sync)\b`)
	// stageStart begins a stage of a Dockerfile or a job of a workflow, in which nothing is installed yet.
	stageStart = regexp.MustCompile(`^\s*(?:FROM\s|runs-on:|steps:|script:)`)
)

// commandReader finds the pip commands in a Dockerfile, a script or a workflow.
// It is no shell: it knows continued lines, quotes, and variables with one value.
type commandReader struct {
	file  *file
	lines []string
	// variables holds "" for one that is given different values.
	variables map[string]string
	// installed are the requirements files that this stage has installed so far,
	// and firstOfStage is the place of its first entry among the file's.
	installed    []string
	firstOfStage int
}

// word is one argument of a command.
type word struct {
	text string
	line int
}

func readPipCommands(f *file, text string) {
	text = strings.ReplaceAll(text, "\u00a0", " ") // as when pasted from a web page
	if !strings.Contains(text, "install") || !pipInstall.MatchString(text) {
		return
	}
	r := commandReader{file: f, lines: strings.Split(text, "\n"), variables: map[string]string{}}
	for _, line := range r.lines {
		if match := assignment.FindStringSubmatch(strings.TrimSuffix(stripComment(line), `\`)); match != nil {
			if earlier, seen := r.variables[match[1]]; seen && earlier != match[2] {
				match[2] = ""
			}
			r.variables[match[1]] = match[2]
		}
	}
	for i := range r.lines {
		const maxCommandsOnALine = 20
		line := stripComment(r.lines[i])
		if stageStart.MatchString(line) {
			r.installed, r.firstOfStage = nil, len(f.entries)
		}
		if projectInstall.MatchString(line) {
			r.noteInstalled(anyProject)
		}
		for _, at := range pipInstall.FindAllStringSubmatchIndex(line, maxCommandsOnALine) {
			isUV := at[2] >= 0
			r.addCommand(r.arguments(i, line[at[1]:]), isUV)
		}
	}
}

// arguments returns a command's words, from the rest of line i and the lines that continue it.
func (r *commandReader) arguments(i int, rest string) []word {
	var words []word
	for {
		text, continued := strings.CutSuffix(rest, `\`)
		for _, found := range shellWord.FindAllString(r.expand(text), -1) {
			if found == ";" || found == "|" || found == "&" {
				return words
			}
			words = append(words, word{text: unquote(found), line: i + 1})
		}
		if !continued {
			return words
		}
		// Docker skips comments and empty lines within a command.
		for rest = ""; rest == "" && i+1 < len(r.lines); {
			i++
			rest = stripComment(r.lines[i])
		}
		if pipInstall.MatchString(rest) {
			return words
		}
	}
}

// unquote keeps the inner quotes of "pulumi-aws==6; os_name=='nt'".
func unquote(text string) string {
	if len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
		return text[1 : len(text)-1]
	}
	return strings.NewReplacer(`"`, "", `'`, "").Replace(text)
}

// expand fills in the variables whose value the file gives, and spells the others "${X}".
func (r *commandReader) expand(text string) string {
	return variableUse.ReplaceAllStringFunc(text, func(use string) string {
		match := variableUse.FindStringSubmatch(use)
		name, fallback := match[1]+match[2]+match[4], match[3]
		if value := cmp.Or(r.variables[name], fallback); value != "" && !strings.ContainsAny(value, "$[") {
			return value
		}
		return "${" + name + "}"
	})
}

// addCommand adds a command's packages, each with the indexes of that command.
// It only notes the files after "-r", which are read by themselves.
func (r *commandReader) addCommand(words []word, isUV bool) {
	options := &file{path: r.file.path}
	prefix := "PIP_"
	if isUV {
		prefix = "UV_"
	}
	for variable, option := range map[string]string{"INDEX_URL": "--index-url", "EXTRA_INDEX_URL": "--extra-index-url"} {
		if value := r.variables[prefix+variable]; value != "" {
			options.applyOption(0, option, r.expand(value))
		}
	}
	var packages []word
	var namedFiles []string
	upgrades := false
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i].text, "-") {
			packages = append(packages, words[i])
			continue
		}
		upgrades = upgrades || upgradeOption.MatchString(words[i].text)
		option, value := splitOption(words[i].text)
		if strings.HasPrefix(words[i].text, "--index=") || words[i].text == "--index" { // uv's, not short for pip's
			option = "--extra-index-url"
		}
		if slices.Contains(optionsWithValue, option) && value == "" && i+1 < len(words) {
			i++
			value = words[i].text
		}
		if option == "--requirement" || option == "--constraint" {
			r.file.commandIncludes = append(r.file.commandIncludes, include{path: value, line: words[i].line})
			namedFiles = append(namedFiles, value)
		}
		options.applyOption(words[i].line, strings.Replace(option, "--default-index", "--index-url", 1), value)
	}
	if isUV {
		options.indexes.first = options.indexes.extra
	}
	firstOfCommand := len(r.file.entries)
	for _, argument := range packages {
		r.addPackage(argument, options)
	}
	for i := firstOfCommand; i < len(r.file.entries); i++ {
		e := &r.file.entries[i]
		e.overwriting = overwriting{overwrites: upgrades || !e.IsRange(), after: r.installed}
	}
	// The files have the last word, also in "pip install -U pulumi-aws -c pins.txt".
	r.noteInstalled(namedFiles...)
}

// noteInstalled notes that dependency files are installed over all that the stage has so far.
func (r *commandReader) noteInstalled(files ...string) {
	if len(files) == 0 || len(r.installed) >= maxRepeats {
		return
	}
	for i := r.firstOfStage; i < len(r.file.entries); i++ {
		r.file.entries[i].overwrites = false
	}
	r.installed = append(r.installed, files...)
}

var optionsWithValue = []string{
	"--requirement", "--constraint", "--index-url", "--default-index", "--extra-index-url", "--find-links", "--no-binary", "--only-binary",
}

// addPackage lets be a word that is no requirement, as it may be some option's value.
func (r *commandReader) addPackage(argument word, options *file) {
	f := r.file
	leading, _ := cutName(argument.text)
	name, isWatched := f.watchedName(leading)
	if !isWatched && !isAddress(argument.text) {
		return
	}
	// For "pulumi-aws==${{ matrix.aws }}", what stands for the version is the lines that name the variable.
	if use := variableUse.FindStringSubmatch(argument.text); use != nil && !isAddress(argument.text) {
		if len(f.mentions) < maxRepeats {
			naming := slices.DeleteFunc(slices.Clone(r.lines), func(line string) bool { return !strings.Contains(line, use[2]) })
			f.mentions = append(f.mentions, mention{name: name, version: fingerprint(naming), line: argument.line})
		}
		return
	}
	parsed := &file{path: f.path, watched: f.watched, repeats: map[string]int{}}
	parsed.addRequirement(entry{line: argument.line}, argument.text)
	if parsed.fault != nil {
		return
	}
	for _, e := range parsed.entries {
		if e.Source.isUnnamed() {
			e.Source = options.indexes.sourceOf(e.name)
		}
		options.choices.applyTo(e.name, &e.Requirement)
		f.add(e)
	}
}
