"""What a column's heading says about its part."""

import re

from svmviz.io.reading.table import Column

# Matched with the heading as it is written, since "valid" is no id.
INDEX_NAME = re.compile(
    r"(?i:#|no\.?|nr\.?|idx|index|obs|[psu]id|ptid|row( ?(names?|number|id))?|unnamed: \d+)"
    r"|(?i:(.*[ _.-])?(id|uuid))|.*[a-z]I[dD]"
    r"|(?i:(id|record|serial|case|patient|sample([ _.-]?code)?)[ _.-]?(no\.?|nr\.?|number))"
)
NUMBER_NAME = re.compile(r".+ (no|nr|number|code|key)|phone|zip|ticket|account|serial")
SUBJECT_NAME = re.compile(
    r"(subject|subj|patient|participant|person|individual|speaker|volunteer|donor|animal|mouse|rat|user|customer|student)"
    r"( ?(id|no|nr|number|code|name))?"
)
# Such a column is what is to be predicted, wherever it stands. The first kind outranks the second.
TARGET_NAME = re.compile(r"(class |true )?labels?|target( (class|label|variable|value))?")
LABEL_NAME = re.compile(r"class(es)?|classification|y|species|variety|outcome|diagnosis|survived|churn(ed)?")
CLASS_NAME = re.compile(r"class(es)?( (label|code|id))?|species|variety|category|digit")
# These only tip the balance.
CLASS_HINT = re.compile(
    r"(.+ )?(status|category|response|result|type|kind|class|label|target|outcome|decision|grade|quality|digit|letter)"
    r"|purchased?|bought|default(ed)?|exited|attrition|approved|admit(ted)?|passed|fraud|spam|disease|renewed"
)
MEASURE_NAME = re.compile(
    r"(.+ )?(price|charges|rent|cost|sales|salary|wage|revenue|profit|yield|strength|expenses)|mpg|medv|.+ value"
)
INPUT_NAME = re.compile(r"sex|gender|age|year|month|day|weekday|hour|season|region|country|state|city|batch|fold")


def is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(column.heading))
