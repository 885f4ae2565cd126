import pytest

from tests.course.documents import paragraph, read, text_of

BODY = paragraph(0, 9)


def converted(folder, markup):
    text = text_of(read(folder, "notes.md", f"{BODY}\n\n{markup}\n"))
    return text.removeprefix(BODY).strip()


@pytest.mark.parametrize(
    "markup",
    [
        r"The sum $a_1 * b_1 + a_2 * b_2$ lies in $\{x\}$.",
        "$$a\\\\b = \\frac{1}{2}$$",
        "It costs $5 and then $6, or US$7.",
        "Write `a *b* <div> $x$ {#y}` to see it.",
        "```\n# not a heading\nif a < b:  # <!-- kept -->\n    print('$a_1$')\n```",
        "A **lever** turns on a *fulcrum*, and List<T> holds a < b > c.",
        "- one\n  - two\n- three",
        "1. first\n2. second",
        "| Force | Unit |\n|---|---|\n| weight | newton |",
        "The set {a, b} and the list [[1, 2]] stay, as does the lever (**effort**) itself.",
        "Figure 2 shows that the lever turns.",
        r"The command \smallint draws a small integral.",
    ],
)
def test_content_passes_unchanged(tmp_path, markup):
    assert converted(tmp_path, markup) == markup


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (r"So \(x_1 = 2\) holds.", "So $x_1 = 2$ holds."),
        ("$$\na\n- b\n= c\n$$", "$$a - b = c$$"),
        ("\\[\nE = mc^2\n\\]", "$$E = mc^2$$"),
        ("See [the lever](http://example.org/a) turn.", "See the lever turn."),
        ("::: callout\nA lever turns.\n:::", "A lever turns."),
        ("!!! note\n    A lever turns.", "A lever turns."),
        ("```{note}\nA lever turns.\n```", "A lever turns."),
        ("A lever turns.\n:label:`sec_levers`", "A lever turns."),
        ("A lever turns (:numref:`fig_lever`).", "A lever turns."),
        ("A lever turns [@ada1843, p. 3].<!-- check -->", "A lever turns."),
        ('<div class="box">\n<b>Water</b> is H<sub>2</sub>O.\n</div>', "Water is H2O."),
        ('![A lever](a.png){width="50%"}\n\nIt turns.', "It turns."),
        ("It turns. It looks like this:\n\n![](a.png)", "It turns."),
        ("```{=latex}\n\\center\n```\n\\small", ""),
        ("It is ~~five~~ four.", "It is four."),
        ("It is {--5--}{++4++} or {~~six~>$2+2$~~}.", "It is 4 or $2+2$."),
        ("It {==is==}{>>Is it five?<<} four, as `{--x--}` says.", "It is four, as `{--x--}` says."),
        ('It is [5]{.deletion author="A"}[4]{.insertion author="A"}.', "It is 4."),
        ('It [Five?]{.comment-start id="0"}is[]{.comment-end id="0"} four.', "It is four."),
        (r"\noindent It turns \pause and \vspace{1em}lifts.\smallskip", "It turns and lifts."),
    ],
)
def test_a_dialects_markup_is_removed(tmp_path, markup, expected):
    assert converted(tmp_path, markup) == expected


def test_front_matter_gives_the_labels_and_the_graph(tmp_path):
    front = (
        "---\ntitle: Levers\nSubject: Physics\ntopic: Mechanics\ndifficulty: 1\n"
        "concepts: [lever, load]\nprerequisites: [[load, lever]]\n---\n"
    )
    (excerpt,) = read(tmp_path, "a.md", front + BODY).excerpts
    assert (excerpt.title, excerpt.subject, excerpt.text) == ("Levers", "physics", BODY)
    assert (excerpt.topic, excerpt.difficulty) == ("mechanics", "medium")
    assert (excerpt.concepts, excerpt.prerequisites) == (["lever", "load"], [("load", "lever")])


def test_each_excerpt_gets_the_part_of_a_supplied_graph_that_it_names(tmp_path):
    front = "---\nconcepts: [spring, magnet, load]\nprerequisites: [[load, magnet]]\n---\n"
    body = f"# One\n\n{paragraph(2, 12)}\n\n# Two\n\n{paragraph(3, 12)}"
    one, two = read(tmp_path, "a.md", front + body).excerpts
    assert (one.concepts, one.prerequisites) == (["spring", "load"], [])
    assert (two.concepts, two.prerequisites) == (["magnet", "load"], [("load", "magnet")])


@pytest.mark.parametrize("sections", [1, 2])
def test_a_supplied_edge_is_read_alike_in_a_short_and_a_long_file(tmp_path, sections):
    body = "\n\n".join(f"# Part {n}\n\n{paragraph(n, 12)}" for n in range(sections))
    text = "---\nconcepts: [lever, load]\nprerequisites: [[%s, lever]]\n---\n" + body
    excerpts = read(tmp_path, "a.md", text % "Load").excerpts
    assert (len(excerpts), excerpts[0].prerequisites) == (sections, [("load", "lever")])
    error = read(tmp_path, "a.md", text % "laod").error
    assert error.startswith("front matter: ") and "laod" in error


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Anonymous functions", "Anonymous functions"),
        ("(anonymous)", "notes"),
        ("Microsoft and antitrust", "Microsoft and antitrust"),
        ("Microsoft Word - draft", "notes"),
    ],
)
def test_only_a_placeholder_title_gives_way_to_the_name_of_the_file(tmp_path, title, expected):
    result = read(tmp_path, "notes.md", f"---\ntitle: {title}\n---\n{BODY}")
    assert result.excerpts[0].title == expected


def test_a_colon_in_an_unquoted_title_is_understood(tmp_path):
    result = read(tmp_path, "a.md", f"---\ntitle: Levers: a start\nsubject: physics\n---\n{BODY}")
    assert (result.excerpts[0].title, result.excerpts[0].subject) == ("Levers: a start", "physics")


def test_a_free_text_subject_is_noted_and_the_flag_overrules(tmp_path):
    text = f"---\nsubject: Simple machines\n---\n{BODY}"
    result = read(tmp_path, "a.md", text)
    assert result.excerpts[0].subject is None
    assert "unknown subject 'Simple machines'" in result.notes[0]
    assert read(tmp_path, "a.md", text, subject="mathematics").excerpts[0].subject == "math"


def test_marp_slides_keep_their_number_and_notes_and_lose_their_builds(tmp_path):
    slides = [
        "<!-- _class: lead -->\n# Machines\n\nAutumn term",
        "## Outline\n\n- Levers\n- Gears",
        "## Levers\n\n- A lever turns on a fulcrum",
        f"## Levers\n\n- A lever turns on a fulcrum\n- {BODY}\n\n<!-- {paragraph(1, 1)} -->",
    ]
    result = read(tmp_path, "a.md", "---\nmarp: true\n---\n" + "\n\n---\n\n".join(slides))
    (excerpt,) = result.excerpts
    assert excerpt.origin.page == 4
    assert (
        excerpt.text == f"## Levers\n\n- A lever turns on a fulcrum\n- {BODY}\n\n{paragraph(1, 1)}"
    )


def test_a_continued_pandoc_slide_has_one_title(tmp_path):
    slides = f"## Levers {{.fragile}}\n\n{BODY}\n\n## Levers cont.\n\n. . .\n\n{paragraph(1)}"
    result = read(tmp_path, "a.md", f"---\noutput: beamer_presentation\n---\n{slides}")
    assert text_of(result) == f"## Levers\n\n{BODY}\n\n{paragraph(1)}"


def test_deep_nesting_is_refused_rather_than_cut_off(tmp_path):
    assert "nest deeper" in read(tmp_path, "a.md", "> " * 500 + BODY).error


def test_links_that_open_a_section_go_and_its_teaching_stays(tmp_path):
    links = "- The manual of levers and how to use them: https://example.org/levers"
    text = f"# Levers\n\n## References\n\n{links}\n\n{paragraph(0, 12)}"
    (excerpt,) = read(tmp_path, "a.md", text).excerpts
    assert (excerpt.title, excerpt.text) == ("Levers", paragraph(0, 12))


@pytest.mark.parametrize(
    "sentence",
    [
        "The `<div>` element holds a `<span>`, and `<a>` makes a link.",
        "A paragraph starts with `<p>` and ends with `</p>`.",
        "Cells are `<td>`/`<th>`, and a comment runs from `<!--` to `-->` in a page.",
        "| Tag | Use |\n|---|---|\n| `<p>` | paragraph |\n| `<br>` | break |",
        "`<li>` marks an item, and `<h1>` a title.",
        "Use `<br>` to end a line, or an `<img>` tag for a picture.",
        "Put code in a `<script>` element and close it with `</script>` at the end.",
        "Text between `<del>` and `</del>` is struck out.",
        'Write `<a href="b.html">` to open a link.',
    ],
)
def test_a_tag_that_a_sentence_is_about_stays(tmp_path, sentence):
    typed = sentence.replace("`", "")
    assert converted(tmp_path, typed) == sentence
    assert converted(tmp_path, f'<div class="box">\n\n{typed}\n\n</div>') == sentence


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("It is 2<sup>n+1</sup> or 101<sub>2</sub>.", "It is 2^(n+1) or 101_2."),
        ("\\begin{theorem}[Euclid] Primes never end.\n\\end{theorem}", "Primes never end."),
        ("<ul>\n<li> one item\n<li> two items\n</ul>", "- one item\n- two items"),
        (
            "A <b> tag makes <b>this</b>, in <p></p> too.",
            "A `<b>` tag makes this, in `<p>` `</p>` too.",
        ),
        ("It is 2<sup><i>n</i>+1</sup>.", "It is 2^(n+1)."),
        ('It is 10<span style="vertical-align: 40%">3</span>.', "It is 10^3."),
        (
            'Use <span> for it: x − <span style="text-decoration: overline">x</span>.',
            "Use `<span>` for it: x − x\u0304.",
        ),
        ("It is 2<sup>3</sup>/<sub>4</sub>.", "It is 2 3/4."),
        ("It is <del>5</del><s>6</s><span hidden>7</span>8.", "It is 8."),
        ("It is <b> very</b> long <br> and thin.", "It is very long and thin."),
        ("Match [^abc] here.[^1]\n\n[^1]: It negates.", "Match [^abc] here.\n\nIt negates."),
    ],
)
def test_markup_keeps_its_meaning(tmp_path, markup, expected):
    assert converted(tmp_path, markup) == expected


def test_a_fence_inside_a_fence_hides_no_later_table(tmp_path):
    text = converted(tmp_path, "````\n```\n````\n\nTool   Class\n-----  -----\nbar    first")
    assert text.endswith("| Tool | Class |\n|---|---|\n| bar | first |")


def test_a_long_listing_on_one_line_keeps_its_start(tmp_path):
    words = [f"x{number}" for number in range(300)]
    result = read(tmp_path, "a.md", f"{BODY}\n\n```\n{' '.join(words)}\n```")
    assert " ".join(words[:250]) + "\n..." in text_of(result)
    assert result.words_left_out() == {"rest of a long listing": 50}
