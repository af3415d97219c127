import pytest

from symbolic_it import prove
from tests.checker.test_context import steps

RECURSION = r"$$h_t = w h_{t-1}$$ Then "
LOOP = r"$$z_t = w h_{t-1}$$ $$h_t = g(z_t)$$ Then "
LAYERS = r"$$h_2 = w h_1$$ $$h_3 = w h_2$$ Then "


@pytest.mark.parametrize(
    "text",
    [
        RECURSION + r"$$\frac{\partial h_t}{\partial h_{t-1}} = 0$$",
        RECURSION + r"$$\frac{\partial}{\partial w} (w h_t) = h_t$$",
        LOOP + r"$$\frac{\partial z_{t+1}}{\partial h_{t-1}} = 0$$",
        LAYERS + r"$$\frac{\partial h_3}{\partial h_1} = 0$$",
        r"$$a^{(l)}_j = \sum_i w_{ji} a^{(l-1)}_i$$ Then $$\frac{\partial a^{(l)}_j}{\partial a^{(l-1)}_i} = 0$$",
        r"$$e = y - w x$$ Then $$\frac{\partial}{\partial w} (w e) = e$$",
        r"$$p(x) = w^x (1-w)^{1-x}$$ Then $$\frac{\partial}{\partial w} (w p(x)) = p(x)$$",
        r"$$\sigma(x) = \max(0, x)$$ Then $$\sigma(z) + \sigma(-z) = 1$$",
    ],
)
def test_what_an_equation_gives_is_not_read_as_something_else(text):
    assert steps(text)[-1].verdict != "proved"


@pytest.mark.parametrize(
    "text",
    [
        LOOP + r"$$\frac{\partial z_t}{\partial h_{t-1}} = w$$",
        LAYERS + r"$$\frac{\partial h_3}{\partial h_2} = w$$",
        r"$$x + y = 1$$ Then $$\frac{\partial}{\partial x} (x y) = y$$",
        r"$$f(x) = w x$$ Then $$f'(w) = w$$",
    ],
)
def test_a_partial_derivative_still_holds_the_rest_fixed(text):
    assert steps(text)[-1].verdict == "proved"


def test_the_kernel_moves_no_single_entry_of_a_recursion():
    claim = r"\frac{\partial h_t}{\partial h_{t-1}} = 0"
    assert prove(claim).verdict == "proved"
    assert prove(claim, assume="h_t = w h_{t-1}").verdict != "proved"
