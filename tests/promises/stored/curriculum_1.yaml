format: 1
name: first-year Spanish
subjects:
  grammar: [present tense, past tense]
  vocabulary: [food]
prerequisites:
  grammar.past tense: [present tense, food]
