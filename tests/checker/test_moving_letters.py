import pytest

from tests.checker.test_context import steps

LAYER = r"$$z_j = b_j + \sum_i a_i w_{ij}$$ $$a_j = g(z_j)$$ "
D = r"\frac{\partial}{\partial v_k}"


@pytest.mark.parametrize(
    "text",
    [
        LAYER + rf"$${D} g(z_k) = g'(z_k) {D} z_k$$",
        LAYER + rf"$${D} (a_k - t_k)^2 = 2 (a_k - t_k) {D} a_k$$",
        r"$$\nabla_\theta \pi(a|s) = \pi(a|s) \nabla_\theta \log \pi(a|s)$$",
        r"$$\nabla_\theta [\pi(a|s) V(s)] = V(s) \nabla_\theta \pi(a|s) + \pi(a|s) \nabla_\theta V(s)$$",
    ],
)
def test_the_rules_of_calculus_need_no_definitions(text):
    assert steps(text)[-1].verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        LAYER + rf"$${D} (a_k z_k) = a_k {D} z_k$$",
        r"$$\nabla_\theta [\pi(a|s) V(s)] = V(s) \nabla_\theta \pi(a|s)$$",
        r"$$g(z) = w z$$ $$z = w x$$ $$\frac{\partial g(z)}{\partial w} = g'(z) \frac{\partial z}{\partial w}$$",
        r"$$u = x_i w$$ $$\frac{d}{dw} \sum_{i=1}^n u = n \frac{du}{dw}$$",
        rf"$${D} \sum_k y_k \ln s_k = \frac{{y_k}}{{s_k}} {D} s_k$$",
        r"$$y = x u$$ $$\left(\frac{dy}{dx}\right)_{u=0} = \frac{dy}{dx}$$",
        r"$$\pi = w^3 + 1$$ $$z = 2 w$$ $$\frac{d}{dw} (z \pi) = \pi \frac{dz}{dw}$$",
        r"$$f(x) = w x$$ $$\frac{d}{dw} f(w) = f'(w)$$",
        r"$$a^{(2)} = w a^{(1)}$$ $$z = a^{(2)} + 1$$ $$\frac{d}{da^{(1)}} z a^{(2)} = a^{(2)} \frac{dz}{da^{(1)}}$$",
    ],
)
def test_nothing_that_may_move_is_held_still(text):
    assert steps(text)[-1].verdict != "proved"
