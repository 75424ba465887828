"""A package says in its own words that something is not there."""

from wheel_replay.logs.failures.signature import Rank, Signature

FILLER = r"(?:the |a |an |any |your |required |suitable |working |valid |installed |local |system )*"
_THING = rf"{FILLER}<q><name>"
CANNOT_FIND = (
    r"(?:(?:could|can|did)\s?not|couldn't|can't|unable to|failed to) (?:manage to )?(?:find|locate|import|detect)"
)
IS_ABSENT = r"(?:is |was )?(?:not found|(?:could|can)\s?not be (?:found|located)|not installed|missing)"

ROWS = (
    # These count only for a name that we know.
    Signature(
        "said-not-found",
        "unknown",
        r"<name><q>(?: (?:[>=]+ )?\d[\d.]*\+?)?(?: (?:C |development |dev )?(?:librar(?:y|ies)|headers?|files|package"
        r"|module"
        r"|executable|binary|command|compiler))*(?: (?:is|was|are|were))? (?:not (?:be )?(?:found|installed|available)"
        r"|(?:could|can)\s?not be (?:found|located)|must be installed|needs to be installed|required\b|missing\b"
        r"|needed\b)",
        rank=Rank.HINT,
    ),
    Signature(
        "said-cannot-find",
        "unknown",
        rf"{CANNOT_FIND} {_THING}"
        rf"|(?:please|must|need to|have to) (?:first )?(?:install|have|make sure) {_THING}"
        rf"|\byou (?:will )?need (?!to ){_THING}|\b(?:is|are) <name>(?: \w+){{0,3}} installed\?"
        rf"|(?:error|exception): <any>\b(?:requires?|needs?|missing|no) {_THING}",
        rank=Rank.HINT,
    ),
    # These say what sort of thing it is, so any name will do.
    Signature(
        "said-library",
        "missing-library",
        rf"{CANNOT_FIND} (?:the |a )?(?:shared )?library(?: called| named)?:?(?!\n) <q><name>"
        rf"|{CANNOT_FIND} {_THING}<q> (?:\w+ )?(?:librar(?:y|ies)|installation|headers)"
        rf"|<name><q> (?:C |shared )?librar(?:y|ies) {IS_ABSENT}"
        r"|(?:cannot|could not|unable to) load library <q><name>",
        rank=Rank.HINT,
    ),
    Signature(
        "said-tool",
        "missing-tool",
        rf"(?:{CANNOT_FIND}(?: the)?|\bno) (?:command|program|executable):? ['\"`]<name>"
        rf"|{CANNOT_FIND} {_THING}<q> (?:command|program|executable|binary|(?:in|on) (?:the |your )?\$?PATH)"
        rf"|<name><q> (?:command|program|executable|binary) {IS_ABSENT}"
        rf"|<name><q> {IS_ABSENT} (?:in|on) (?:the |your )?\$?PATH",
        rank=Rank.HINT,
    ),
    Signature(
        "said-module",
        "missing-module",
        rf"(?:error|exception): (?:the )?<q><name><q> (?:standard|python) (?:module|package)\b"
        rf"|{CANNOT_FIND} (?:the )?(?:python )?module:? <q><name>",
        rank=Rank.HINT,
        given=rf"{IS_ABSENT}|{CANNOT_FIND}",
    ),
    Signature(
        "configure",
        "missing-library",
        r"^configure: error: (?!in\b)(?:\W+ )?(?:(?:could not|cannot|can't|unable to) find (?:the )?<name>"
        r"|<name>(?: \w+){0,3} (?:not found|required|missing))",
        rank=Rank.SYMPTOM,
    ),
)
