package mysqldump

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"
)

// statement is the text up to a semicolon, not yet parsed.
type statement struct {
	text string
	// line is where the first keyword stands, below any comments.
	line int
	// verb and object are the first two tokens, such as CREATE and TABLE.
	verb, object int
}

// splitter cuts a dump into statements with the parser's own tokenizer. Unlike
// SplitStatementToPieces it knows their lines, and the client's DELIMITER.
type splitter struct {
	parser *sqlparser.Parser
	rest   string
	line   int
}

var usualDelimiter = regexp.MustCompile(`(?im)^\s*delimiter[ \t]+;[ \t\r]*$`)

// next returns a statement whose verb is 0 if it is empty.
func (s *splitter) next() (statement, error) {
	tokens := s.parser.NewStringTokenizer(s.rest)
	var found statement
	for {
		token, word := tokens.Scan()
		end := min(tokens.Pos, len(s.rest))
		switch {
		case token == sqlparser.COMMENT:
		case token == sqlparser.LEX_ERROR:
			return found, fmt.Errorf("line %d: %w", s.lineAt(end), errNotSQL)
		case token == ';' || token == 0:
			found.text = s.rest[:end]
			s.advance(end)
			return found, nil
		case found.verb == 0 && strings.EqualFold(word, "delimiter"):
			// Triggers and routines follow. The INSERTs in their bodies are not data.
			block := usualDelimiter.FindStringIndex(s.rest)
			if block == nil {
				return found, fmt.Errorf("line %d: DELIMITER is never set back to a semicolon", s.lineAt(end))
			}
			s.advance(block[1])
			return found, nil
		case found.verb == 0:
			found.verb, found.line = token, s.lineAt(end)
		case found.object == 0:
			found.object = token
		}
	}
}

// errNotSQL quotes nothing from the dump, which may hold passwords.
var errNotSQL = errors.New("this is not MySQL's SQL, or the file is cut off")

func (s *splitter) lineAt(offset int) int { return s.line + strings.Count(s.rest[:offset], "\n") }

func (s *splitter) advance(offset int) {
	s.line = s.lineAt(offset)
	s.rest = s.rest[offset:]
}
