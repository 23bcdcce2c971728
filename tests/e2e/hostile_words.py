"""Arguments that some shell would part, expand or run."""

WORDS = [
    "plain", "two words", "A&B|C", "Name!~x&(a=b)", 'Coupon("a,b")', 'Say("a & b")', 'one " quote',
    "it's", "‘curly’", "Größe表示", "%PATH%", "100%", "a%2Cb%2Cc", "^caret^", "!bang!", "$HOME",
    "$(echo run)", "`tick`", "a;b", "a,b", "<in>out", "*", "@splat", "~", "#hash", "{a}", "-p:A.B=c",
    "C:\\two words\\", 'back\\"quote', "\\(escaped\\)",
]
