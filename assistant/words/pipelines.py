"""How people ask for a change to a pipeline."""

from typing import Any

from assistant.words.marking import JOB_NOUN, POLITE

_PIPELINE = r"(?:(?:hiring |interview )?(?:pipeline|process|workflow|board))"
OF_A_JOB = rf"(?:\b(?:to|for|on|in|into|from|of) (?:the )?)?{{job}}(?: {JOB_NOUN}(?:'s)?)?(?: {_PIPELINE})?"
OF_THE_PIPELINE = rf"\b(?:to|for|on|in|into|from|of) (?:the|its|this|our) {_PIPELINE}"
IS_A_JOB = (
    r"(?:^|\b(?:to|for|on|in|into|from|of|save|give|put|switch|make|let|reset|change"
    rf"|edit) )(?:the )?({{job}})(?=\s*(?:$|[,.:;?]|(?:{JOB_NOUN}|stages|after|before|between|to|as|on|and|at"
    rf"|please|pls|with|forward|use)\b))|({{job}}) {_PIPELINE}"
)
UNKNOWN_JOB = rf"\b(?:to|for|on|in|from|of) the ((?:(?!the )[\w-]+ ){{1,3}}?)(?:{JOB_NOUN}|pipeline)\b"
MAKE_DEFAULT = (
    r"\b(?:make|set|use) (?:the )?((?:[\w -]|{job})+?)(?: template)? (?:as )?(?:the|our)(?: company)? default\b"
    r"(?: template| pipeline)?"
)
DELETE_TEMPLATE = (
    rf"^{POLITE}(?:delete|remove|drop|retire|get rid of) (?![^,;]*\b(?:from|in|on|of)\b.*template)(?=.*template)"
)
EVERY_JOB = (
    r"\b(?:(?:to|for|on|in|from|of|across) )?(?:(?:all|every) (?:the |our )?(?:jobs?|roles?|pipelines?)|everywhere"
    rf"|company[- ]wide|(?:the |our )?(?:company )?(?:default|standard) {_PIPELINE})\b"
)
_NOT_A_NAME = (
    r"(?!(?:the|a|an|our|which|what|as|to|for|on|in|from|of|new|pipeline|stage|use|uses|make|delete|remove|show|list"
    r"|this|that|any|each|all|does|is|me|apply|create|edit|change|drop|set|view|describe|open|switch)\b)"
)
TEMPLATE = (
    rf"(?:\b(?:to|for|on|in|into|from|of|with) )?(?:\bthe |\bour )?(?:\btemplate (?:called |named )?{_NOT_A_NAME}"
    r"(\"[^\"]+\"|[\w&-]+(?: [\w&-]+){0,3}?)(?=\s*(?:$|[,.:;?]|[^\w\s]|(?:for|on|to|the|as|with|and|have|has)\b))"
    rf"|(\"[^\"]+\"|(?:\b{_NOT_A_NAME}[\w&-]+ ){{0,3}}\b{_NOT_A_NAME}[\w&-]+) (?:pipeline |stage )?template\b)"
)
SAVE_AS = (
    r"\b(?:save|keep|store|copy|turn|clone)\b[^,;]*? (?:as|into|to) (?:an? |the )?(?:new |reusable )?(?:pipeline )?"
    r"(?:template\b:? ?(?:called |named )?)?([^,;.]*?)(?: template)?(?=\s*(?:$|[,;.]| and ))"
    r"|\b(?:create|make|add|new|set up|build) (?:an? )?(?:new )?(?:pipeline |stage )?template (?:called |named )?"
    r"(?!\w+ the default)([^,;.:]+?)(?=\s*(?:$|[,;.:]| (?:with|from|based on|and|using) ))"
)
AS_DEFAULT = (
    r"(?:\band )?(?:\b(?:make it|as|be|is) )?(?:the|our)(?: new| company)? default\b(?! pipeline| template)"
    r"|\bby default|\bfor (?:all )?new jobs"
)
JOINT = (
    r"(?:[,;.]\s+(?:and |then )*|\s(?:and|then)\s)(?=(?:add|insert|remove|delete|drop|rename|move|send|put|forbid"
    r"|allow|require|no|don't|count|they|its|everyone|anyone)\b)"
)

STAGE = r"(?:stage|step)"
_PLACE = (
    r"(?:,? (?:right |just |straight )?(?:after (?P<after>.+?)|(?:before|ahead of) (?P<before>.+?)|between"
    r" (?P<between>.+?) and .+?|(?:at the end|last)(?P<last>)))"
)
_KIND = r"(?:as|an?|kind)(?: an?)? (?P<kind>applied|screening|assessment|interview|offer)(?: stage| kind)?"
_WHO = r"(?:(?:people|anyone|everyone|applicants|candidates|recruiters|us|them) )?"
_NO = (
    r"(?:no(?: more)?|never|forbid|ban|block|disallow|prevent|stop|do ?n'?t (?:allow|let)|do not (?:allow|let)"
    rf"|(?:nobody|no one) (?:can|may|should)|{_WHO}(?:can'?t|cannot|must not|may not)) {_WHO}(?:from |to )?"
)
_YES = rf"(?:allow|permit|enable|let|{_WHO}(?:can|may)) {_WHO}(?:to )?"
_SKIP = r"(?:stage )?(?:skip\w*|jump\w*)(?: (?:over|of|a|any|ahead|stages?|steps?))*(?: again)?"
_BACK = r"(?:(?:go|mov|send)\w* (?:\w+ )?back\w*|backwards? moves?)(?: a stage)?(?: again)?"
_MOVE = (
    r"(?:(?:a |the )?(?:mov|go|jump|skip)\w* )?(?:straight |directly |back )?(?:from )?(?P<from_stage>.+?)"
    r" (?:straight |directly |back )?(?:to|->|→|>) (?P<to_stage>.+)"
)
_GO_TO = (
    r"(?:(?:move|send|put|moving|sending) (?:them|everyone|anyone|whoever|people|its \w+|the \w+|applicants"
    r"|candidates)\b.*?|(?:they|everyone|anyone|its \w+)\b.*? go(?:es)?)(?: back)? (?:to|into) (?P<move_to>.+)"
)

# The first that fits a whole clause reads it. Its groups are arguments, beside those given here.
CLAUSES: list[tuple[str, dict[str, Any]]] = [
    (_GO_TO, {}),
    (
        r"(?:remove|delete|drop|lift|scrap) the (?:rule|requirement|ban)"
        r"(?: that| on| about| for| against)?(?: requir\w+)?"
        r"(?: from)? (?P<from_stage>.+?) (?:is required |comes )?(?:before|to) (?P<to_stage>.+?)(?: is \w+)?",
        {"rule": "drop"},
    ),
    (
        r"(?:stop requiring|no longer require|do ?n'?t require) (?P<from_stage>.+?) before (?P<to_stage>.+)",
        {"rule": "drop"},
    ),
    (rf"{_NO}{_SKIP} or {_BACK}", {"skipping": "forbidden", "going_back": "forbidden"}),
    (
        rf"{_NO}{_SKIP}|(?:make )?(?:the )?stages (?:must be \w+ )?(?:in order|sequential|one at a time)",
        {"skipping": "forbidden"},
    ),
    (rf"{_YES}{_SKIP}", {"skipping": "allowed"}),
    (rf"{_NO}{_BACK}|(?:make )?(?:it )?forwards? only", {"going_back": "forbidden"}),
    (rf"{_YES}{_BACK}", {"going_back": "allowed"}),
    (
        rf"{_NO}(?:(?:get|go|mov|reach)\w* (?:on )?(?:to )?)?(?P<to_stage>.+?) (?:without|before) (?P<from_stage>.+)",
        {"rule": "require"},
    ),
    (
        rf"(?:require|{_WHO}(?:must|ha(?:ve|s) to|needs? to) (?:pass|do|complete|go through|have))"
        r" (?P<from_stage>.+?) before (?P<to_stage>.+)",
        {"rule": "require"},
    ),
    (
        r"(?:make )?(?P<from_stage>.+?) (?:(?:is |should be )?(?:required|mandatory|compulsory)|must (?:come"
        r"|happen)) before (?P<to_stage>.+)",
        {"rule": "require"},
    ),
    (r"make (?P<from_stage>.+?) (?:required|mandatory|compulsory)", {"rule": "require", "to_stage": "Hired"}),
    (_NO + _MOVE, {"rule": "forbid"}),
    (_YES + _MOVE, {"rule": "allow"}),
    (
        r"(?:(?:set|make|change|reorder|use|with|give) )?(?:the |these )?(?:(?:stages|order)\b(?: (?:to|are|as"
        r"|should be))?:?|:) ?"
        r"(?P<stages>.+(?:,|>|→| then ).+)|with (?P<listed>.+,.+)",
        {},
    ),
    (r"(?:rename|relabel|change(?: the name of)?) (?P<stage>.+?) (?:to|as|into) (?P<rename_to>.+)", {}),
    (rf"call (?P<stage>.+? {STAGE}) (?P<rename_to>.+?)(?: instead)?", {}),
    (r"(?P<stage>.+?) should be (?:called|named) (?P<rename_to>.+)", {}),
    (r"replace (?P<stage>.+?) with (?P<rename_to>.+)", {}),
    (r"rename (?P<stage>.+)", {}),
    (rf"(?:count|treat) (?:it |(?P<stage>.+?) ){_KIND}", {}),
    (
        rf"(?:add|insert|create|introduce|(?:i|we) (?:need|want)|put(?= an? )|new(?= {STAGE})) (?:(?:an? "
        r"|another )?(?:new |extra )?"
        rf"{STAGE}:?(?: called| named| for)? )?(?P<add>.+?)(?: as a {STAGE})?(?:,? {_KIND})??{_PLACE}?",
        {},
    ),
    (rf"(?:(?:move|put|do|run) )?(?P<stage>.+?)(?: (?:should |must )?(?:comes?|go(?:es)?|be))?{_PLACE}", {}),
    (
        r"(?:remove|delete|drop|scrap|cut|get rid of|take out|(?:we )?do ?n'?t need|take(?=.* out$))"
        r" (?P<remove>.+?)(?: out| any ?more)?",
        {},
    ),
]
