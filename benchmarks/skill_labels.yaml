# Model-labelled, before any match was seen. For each list of skills, the passages that teach each.
# A passage under several may take any of them. One under `none`, or under nothing, may stay unmatched.
# The bundled curriculum, and 50 paragraphs drawn at random, which have no titles.
paragraphs:
  algebra: [p101, p565]
  calculus: [p597, p97]
  statistics: [p573]
  mechanics: [p41]
  waves: [p75]
  cell_biology: [p317, p209]
  genetics: [p317, p209, p266]
  evolution: [p265, p223, p143, p103]
  physiology: [p310, p256, p338, p323, p150, p103]
  programming: [p516]
  algorithms: [p394, p488, p523]
  networks: [p430, p533]
  none: [p866, p778, p430, p523, p497, p414, p804, p851, p488, p366, p223, p516, p142, p288, p143,
    p775, p634, p820, p545, p724, p831, p616, p150, p101, p749, p872, p702, p483, p362, p444, p626,
    p656, p453]
# Skills as a log would name them, and 54 titled passages.
passages:
  Mappings, domain and range: [math-01, math-06]
  Counting arrangements: [math-02]
  Graph theory: [math-03, math-05]
  Set operations: [math-04]
  Tree data structures: [math-05, computer_science-12]
  Formal logic: [math-07, humanities-05, humanities-06, humanities-07]
  DC and AC circuits: [physics-01, physics-05, physics-06]
  Forces and motion: [physics-02]
  Atomic theory: [physics-03, chemistry-01, chemistry-06]
  Light and lenses: [physics-04]
  Writing chemical formulas: [chemistry-01, chemistry-02, chemistry-08]
  Gas laws: [chemistry-05]
  Solubility: [chemistry-07]
  Population genetics: [biology-01, biology-02, biology-04, biology-06, biology-07]
  Natural selection: [biology-02, biology-03, biology-05]
  Photosynthesis: []
  Market equilibrium: [business-01, business-05, business-07]
  Consumer utility: [business-01, business-02, business-03, business-06]
  Theory of knowledge: [humanities-01, humanities-02, humanities-03, humanities-04]
  Network protocols: [computer_science-02, computer_science-03, computer_science-04,
    computer_science-05, computer_science-06, computer_science-07]
  Network security: [computer_science-08, computer_science-09, computer_science-10]
  Lists and arrays: [computer_science-11]
  SQL queries: []
  Quadratic equations: []
  none: [computer_science-01, computer_science-06]
