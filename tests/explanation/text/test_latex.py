import pytest

from tests.explanation.truth.quantities.pairs import errors
from tutorium.explanation.text.latex import latex_to_text


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a+b}{c}", "(a+b)/c"),
        (r"\frac{n!}{(n-k)!}", "n!/((n-k)!)"),
        (r"\frac12 mv^{2}", "(1/2) mv^2"),
        (r"\frac{12\,\text{N}}{3\ \mathrm{kg}}", "(12 N)/(3 kg)"),
        (r"x^{n+1} \times v_{0}", "x^(n+1) × v_0"),
        (r"\sqrt{2} + \sqrt[3]{8}", "√(2) + (8)^(1/3)"),
        (r"F_{s,\max} = \mu_s F_N", "F_s,max = μ_s F_N"),
        (r"\Delta V = \lambda \Omega", "ΔV = λ Ω"),
        (r"5{,}040 + 12\,000", "5,040 + 12000"),
        (r"20^\circ\text{C}", "20°C"),
        (r"\left( 30\% \right)", "(30%)"),
        (r"A = \{1, 2\}, \qquad B = \{2\}", "A = {1, 2}, B = {2}"),
        (r"\begin{aligned} x &= 2 + 3 \\ &= 5 \\ y &= 1 \end{aligned}", "x = 2 + 3 = 5; y = 1"),
        (r"\underbrace{3 \cdot 4}_{\text{area}}", "3 · 4"),
        (r"\binom{5}{2}", "C(5, 2)"),
        (r"\frac{1}{", "1/()"),
    ],
)
def test_latex_becomes_plain_maths(tex, text):
    assert latex_to_text(tex) == text


@pytest.mark.parametrize(
    "tex",
    [
        r"6 \div \frac{1}{2} = 12",
        r"\frac{2}{3}^2 \approx 0.44",
        r"2\frac{1}{2} + 1 = 3.5",
        r"\frac{\frac{1}{2}}{\frac{1}{4}} = 2",
        r"\frac{1}{2} \times 4\,\text{kg} \times (3\,\text{m/s})^2 = 18\,\text{J}",
        r"\frac{6.0 \times 10^{23}}{2 \times 10^{3}} = 3 \times 10^{20}",
    ],
)
def test_a_true_equation_stays_true(tex):
    assert errors(latex_to_text(tex)) == []
