package successor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
)

// meaning is what a snake_case name says, in whatever order.
type meaning struct {
	// words are sorted, singular, and without those that only say on or off.
	words []string
	// isNegative is true of disable_logs, logs_disabled and no_logs.
	isNegative bool
}

var (
	affirmations = strings.Fields("enable enabled is use allow allowed")
	negations    = strings.Fields("disable disabled disallow disallowed no not non skip deny denied block blocked prevent exclude ignore without off")
	// kindWords say what kind of value a name takes. A program cannot pass
	// storage_account_id what it passed storage_account_name.
	kindWords = meaningOf("id_name_arn_uri_url_link_path_file_json_base64_hash_count_percent_percentage_wo_" +
		"ms_millisecond_second_sec_minute_hour_day_week_month_byte_kb_mb_gb_tb_min_max").words
)

func meaningOf(name string) meaning {
	var m meaning
	for word := range strings.SplitSeq(name, "_") {
		switch {
		case slices.Contains(negations, word):
			m.isNegative = !m.isNegative
		case !slices.Contains(affirmations, word) && word != "" && word != "in":
			m.words = append(m.words, codegen.Singular(word))
		}
	}
	slices.Sort(m.words)
	return m
}

func (m meaning) hasSameWords(other meaning) bool { return slices.Equal(m.words, other.words) }

func (m meaning) includes(other meaning) bool {
	return !slices.ContainsFunc(other.words, func(word string) bool { return !slices.Contains(m.words, word) })
}

// kindsBeyond lists the words that say what kind of value the name takes, and that another name lacks.
func (m meaning) kindsBeyond(other meaning) []string {
	return slices.DeleteFunc(slices.Clone(m.words), func(word string) bool {
		return !slices.Contains(kindWords, word) || slices.Contains(other.words, word)
	})
}

// likeness is the share of their words that two texts have in common, from 0 to 1.
func likeness(a, b string) float64 {
	wordsOf := func(text string) []string {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		slices.Sort(words)
		return slices.Compact(words)
	}
	wordsA, wordsB := wordsOf(a), wordsOf(b)
	shared := 0
	for _, word := range wordsA {
		if _, found := slices.BinarySearch(wordsB, word); found {
			shared++
		}
	}
	return float64(shared) / float64(max(len(wordsA)+len(wordsB)-shared, 1))
}
