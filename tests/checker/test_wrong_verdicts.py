"""Small documents that end in a step whose truth is known. `¶` parts paragraphs."""

import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

FALSE = [
    # A reason is not proved from what it supports
    r"We have $(a+b)^2 = a^2+b^2$, because $2(a+b)^2 = 2a^2+2b^2$.",
    r"$$H(X,Y) = H(X)+H(Y) \quad \text{since } H(X|Y)=H(X)$$",
    # A name that is defined loses its usual meaning
    r"Let $\Gamma(x) = x^2$. Then $$\Gamma(x+1) = x\Gamma(x)$$",
    r"Let $e = 2$. Then $$\ln e = 1$$",
    r"Let $e = y - x$ be the error. Then $$e > 0$$",
    # To name a value is not to define a constant function
    r"Let $f(x) = y$. Then $$f'(x) = 0$$",
    r"Let $g_j(z_j) = a_j$. Then $$g_j'(z_j) = 0$$",
    # A definition that is written out still moves
    r"Let $z_j = \sum_i a_i w_{ij}$ and $a_j = g(z_j)$. Then $$\frac{\partial a_j}{\partial w_{ij}} = 0 g(z_j)$$",
    # The text may let the limit of a sum be 0
    r"For $n \ge 0$, $$\sum_{k=0}^n \binom{n}{k} (-1)^k = 0$$",
    r"For every non-negative integer $n$, $$n \sum_{k=1}^n 1 > 0$$",
    r"For $n = 0, 1, 2, \ldots$, $$\sum_{k=0}^n \binom{n}{k} (-1)^k = 0$$",
    r"For $n \in \mathbb{N}_0$, $$\sum_{k=0}^n \binom{n}{k} (-1)^k = 0$$",
    # Another "if" is another case
    r"If $X = Y$ then $H(X,Y)=H(X)$. At the far end, if $X$ and $Y$ are independent then $H(X, Y) = H(X)$.",
    r"If $x=0$ then $x^2=x$. On the other extreme, if $y$ is positive then $x+y=y$.",
    # The letters of a label may name sequences
    r"Let $S_{xy} = \sum_{i=1}^n x_i y_i$. Then $$S_{xy} - S_{xx} = 0$$",
    # A denied, hedged or alternative phrase states nothing
    r"We do not assume that $X$ and $Y$ are independent. $$H(X,Y)=H(X)+H(Y)$$",
    r"We never assumed $X$ and $Y$ are independent. $$H(X|Y)=H(X)$$",
    r"$X$ and $Y$ are rarely independent in practice. $$I(X;Y)=0$$",
    r"Let $x$ be positive or negative. Then $$|x|=x$$",
    r"Either $x$ or $y$ is positive. Then $$|y|=y$$",
    r"Neither $x$ nor $y$ is positive. Then $$|y|=y$$",
    r"A common mistake is to assume that $X$ and $Y$ are independent. In fact $$H(X|Y)=H(X)$$",
    r"无论 $X$ 与 $Y$ 是否独立，都有 $$I(X;Y)=0$$",
    r"We do not assume $X\perp Y$. Then $$I(X;Y)=0$$",
    # An independence keeps its condition
    r"Given $Z$, $X$ and $Y$ are independent. So $$I(X;Y)=0$$",
    r"$X$ and $Y$ are independent once we know $Z$. So $$I(X;Y)=0$$",
    r"$X$ and $Y$ are independent when conditioned on $Z$. So $$I(X;Y)=0$$",
    r"Conditioned on $Z$, the variables $X$ and $Y$ are independent. So $$I(X;Y)=0$$",
    r"给定 $Z$ 时，$X$ 与 $Y$ 相互独立，则 $$I(X;Y)=0$$",
    r"在 $Z$ 的条件下 $X$ 和 $Y$ 独立，则 $$I(X;Y)=0$$",
    r"$Z$가 주어졌을 때 $X$와 $Y$가 독립이면 $$I(X;Y)=0$$",
    r"$Z$ が与えられたとき $X$ と $Y$ は独立である。よって $$I(X;Y)=0$$",
    # A phrase says no more than its words, and only of its own symbols
    r"Let $X$ and $Y$ be each independent of $Z$. Then $$I(X,Y;Z)=0$$",
    r"Let $Y$ be a random function of $X$. Then $$H(Y|X)=0$$",
    r"Let $Y$ be a function of $X$ plus noise. Then $$H(Y|X)=0$$",
    r"Let $X$ be binary and $Y$ ternary. Then $$H(Y)\le \log 2$$",
    # A hypothesis ends when it is withdrawn
    r"Assume $X \perp Y$. Then $I(X;Y)=0$.¶Now drop the independence assumption. We have $$H(X|Y)=H(X)$$",
    r"Suppose $X$ and $Y$ are independent. Then $I(X;Y)=0$. In general, however, $$H(X,Y)=H(X)+H(Y)$$",
    r"Suppose for contradiction that $x<0$. This is impossible. Hence $$|x|=-x$$",
    r"Let $X$ and $Y$ be independent.¶Now let $X$ and $Y$ be arbitrary random variables. Then $$I(X;Y)=0$$",
    r"Let $x>0$. Then $\sqrt{x^2}=x$.¶Now let $x$ be any real number. Then $$\sqrt{x^2}=x$$",
    r"Let $x>0$. Then $|x|=x$.¶Now suppose $x$ is negative. Then $$|x|=x$$",
    r"The function is not defined at $x=0$. Elsewhere $$(x+1)^2=1$$",
    r"Consider $f(x)=x^2$. Its minimum is at $x=0$. Its derivative is $$f'(x)=3x$$",
    # The point of a sentence is a claim
    r"When $p=1/2$ the variance is $1/4$. For general $p$, $$p(1-p)=1/4$$",
    r"Assuming $a>0$, $(a+1)^2=a^2+1$.",
    r"Consider the identity $(a-b)^2=a^2-b^2$.",
    r"Let $x=2$; $x^3=6$ follows.",
    # A hypothesis about one value, or some, is not about all
    r"Suppose $f(x)=0$ for some $x$. Then $$f(2)=0$$",
    r"There exists $x$ such that $f(x)=0$. Then $$f(y)=0$$",
    r"Choose $t$ such that $g(t)=t$. Then $$g(0)=0$$",
    r"Let $f(x)=x$ for $x\ge0$. Then $$f(-1)=-1$$",
    r"For $x>0$ let $f(x)=1$. Then $$f(-2)=1$$",
    r"Let $p_i=0$ for some $i$. Then $$\sum_{i=1}^n p_i=0$$",
    r"Let $a_i=0$ for $i\ne k$. Then $$a_k=0$$",
    r"Let $a_i=0$ for $i>3$. Then $$a_1=0$$",
    r"Assume $a_n=n^2$ for this particular $n$. Then $$a_{n+1}=(n+1)^2$$",
    r"Induction hypothesis: assume $S(k)=k^2$. Then $$S(k+1)=(k+1)^2$$",
    r"At the optimum, $f'(x)=0$. Hence $$f'(x+1)=0$$",
    # Not every letter is a real number
    r"Let $A$ and $B$ be $n\times n$ matrices. $$(A+B)(A-B)=A^2-B^2$$",
    r"Let $A,B$ be linear operators. Then $$AB-BA=0$$",
    r"Let $a,b$ be elements of a group. Then $$aba^{-1}=b$$",
    r"For quaternions $p$ and $q$, $$pq=qp$$",
    r"Let $z$ be a complex number. Then $$|z|^2=z^2$$",
    r"Let $z\in\mathbb{C}$. Then $$z^2\ge0$$",
    r"Let $X$ be uniform on $[0,1/2]$. Then $$H(X)\ge 0$$",
    r"设 $A,B$ 为 $n$ 阶矩阵，则 $$AB=BA$$",
    # A letter that depends on another is no constant
    r"Let $y$ be a function of $x$. Then $$\frac{d}{dx}(xy)=y$$",
    r"Let $y=y(x)$. $$\frac{d}{dx}(x+y)=1$$",
    # A base that is set aside is not the base
    r"We use natural logarithms, not base 2. $$\log 4=2$$",
    # A clause that is reported or doubted states nothing
    r"Naive Bayes pretends that $X$ and $Y$ are independent. In reality $$I(X;Y)=0$$",
    r"One might think that $X$ and $Y$ are independent. Then $$I(X;Y)=0$$",
    r"It is unclear if $X$ and $Y$ are independent. $$I(X;Y)=0$$",
    r"We cannot assume that $X$ and $Y$ are independent. $$I(X;Y)=0$$",
    r"We don't know that $X$ and $Y$ are independent. $$I(X;Y)=0$$",
    # The words are about something else than the symbol
    r"Let $x$ be a number whose square is positive. $$|x|=x$$",
    r"Let $x$ be a positive multiple of $y$. $$|x|=x$$",
    r"Suppose $x$ times $y$ is positive. $$|y|=y$$",
    r"The correlation of $X$ with $Y$ is positive. $$|Y|=Y$$",
    r"The loss for $x$ is positive. $$|x|=x$$",
    r"$X$ given $Y$ is uniform. $$H(Y)=\log|\mathcal Y|$$",
    r"Given $Y$, $X$ is uniform. $$H(X)=\log|\mathcal X|$$",
    r"Let $X$ be uniform on a subset of $\mathcal X$. $$H(X)=\log|\mathcal X|$$",
    r"Let $X$ be uniformly bounded. $$H(X)=\log|\mathcal X|$$",
    r"Let $X$ be a binary word of length $n$. $$H(X)\le\log 2$$",
    r"In regression, $X$ and $Z$ are the independent variables and $Y$ is the response. $$I(X;Z)=0$$",
    r"$X$ and $Y$ have independent components. $$I(X;Y)=0$$",
    r"$x$ has positive probability. $$|x|=x$$",
    # A case ends with its sentence, and a letter is named anew
    r"The information vanishes when $X$ and $Y$ are independent. It can be written $$I(X;Y)=H(X)-H(X|Y)+I(Y;X)$$",
    r"For independent $X$ and $Y$ entropy is additive. For dependent ones, $$H(X,Y)=H(X)+H(Y)$$",
    r"Let $X$ be uniform.¶Now let $X$ have any distribution. $$H(X)=\log|\mathcal X|$$",
    r"Let $X$ be uniform.¶For an arbitrary $X$, $$H(X)=\log|\mathcal X|$$",
    r"Let $x>1$.¶For all real $x$, $$|x|=x$$",
    r"Let $x>1$.¶For all $x\in\mathbb{R}$, $$|x|=x$$",
    r"Let $x>1$.¶Let $x\in\mathbb{R}$. Then $$|x|=x$$",
    r"Assume $x\ge0$. Then $|x|=x$.¶In the other case, $$|x|=x$$",
    r"Assume $x\ge0$. Then $|x|=x$. Otherwise $$|x|=x$$",
    r"- Independent case: $X\perp Y$.¶- General case: $H(X|Y)=H(X)$.",
    r"设 $X$ 与 $Y$ 独立。¶现在设 $X$ 与 $Y$ 不独立，则 $$I(X;Y)=0$$",
    # A type survives the denial of another property
    r"Let $A$ and $B$ be matrices that are not symmetric. $$AB=BA$$",
    r"Let $A$ and $B$ be matrices, not necessarily symmetric. $$AB=BA$$",
    r"Let $R$ and $S$ be rotations. $$RS=SR$$",
    # What is used or arrived at is a claim
    r"Suppose $x=3$. Substituting, $x^2=6$.",
    r"With $x=3$, $x^2=6$.",
    r"We bound it using $\ln x\ge x-1$.",
    r"We bound the term, where $H(X|Y)\ge H(X)$.",
    r"Taking expectations $E[X^2]\le E[X]^2$.",
    # A variable with a density is continuous
    r"Let $X$ have density $f$. Then $$H(2X)=H(X)$$",
    # What holds only at times, or is only asked, states nothing
    r"Many texts wrongly assume that $X$ and $Y$ are independent. $$I(X;Y)=0$$",
    r"We check if $X$ and $Y$ are independent. We get $$I(X;Y)=0$$",
    r"$X$ and $Y$ are independent for large $n$. $$I(X;Y)=0$$",
    r"$X$ and $Y$ are independent if the coin is fair. $$I(X;Y)=0$$",
    r"$x$ is positive if the label is correct. $$|x|=x$$",
    r"$x$ is positive when the point is classified correctly. $$|x|=x$$",
    r"$x$ is positive for spam and negative for ham. $$|x|=x$$",
    r"$x$ is positive with high probability. $$|x|=x$$",
    r"$x$ is positive on average. $$|x|=x$$",
    r"$X$ and $Y$ are weakly independent. $$I(X;Y)=0$$",
    r"We say that $X$ and $Y$ are independent when $p(x,y)=p(x)p(y)$.¶Always $$H(X|Y)=H(X)$$",
    r"$X$ と $Y$ が独立かどうかを調べる。$$I(X;Y)=0$$",
    r"$X$와 $Y$가 독립인지 확인하자. $$I(X;Y)=0$$",
    r"$X$와 $Y$가 독립이라고 가정할 수 없다. $$I(X;Y)=0$$",
    # A range or a dependence beside a name
    r"$$f(x)=x,\quad x\ge0$$ Then $$f(-1)+1=0$$",
    r"Let $y$ vary with $t$. $$\frac{d}{dt}(ty)=y$$",
    # What is said of one case ends with it
    r"The slope may be anything (take $a=0$ for a flat line).¶Now $$(a+1)^2=1$$",
    r"Setting $a=0$ gives a flat line.¶The square is $$(a+1)^2=1$$",
    r"For example, with $a=0$ the line is flat.¶Now $$(a+1)^2=1$$",
    r"Activations such as $g(x)=x^2$ are rare.¶Then $$g(x)+1\ge1$$",
    r"If $p=1/2$ then $c=1$.¶The cost is $$c+1=2$$",
    r"We reject the null hypothesis $\mu=0$. Then $$2\mu=0$$",
    r"$$H_0:\mu=0\qquad H_1:\mu\ne0$$¶The mean satisfies $$(\mu+1)^2=1$$",
    # A root is one value, and words may limit a parameter
    r"To find the minimum we set $f'(x)=0$. Then $$f'(x+1)=0$$",
    r"We solve $f(x)=0$. Then $$f(3)+1=1$$",
    r"Let $f(n)=n/2$ if $n$ is even. Then $$2f(3)=3$$",
    r"Let $f(x)=x$ for positive $x$. Then $$f(-1)+1=0$$",
    # Sets, functions, orders of growth and matrices of derivatives are no numbers
    r"Let $A$ and $B$ be sets. Then $$(A-B)+B=A$$",
    r"Let $A$ and $B$ be finite sets. Then $$|A-B|=|B-A|$$",
    r"Let $A=\{1,2\}$. Then $$A+A=2A$$",
    r"设 $A,B$ 为集合，则 $$A\times B=B\times A$$",
    r"Let $f$ be a function. Then $$f(x+y)=fx+fy$$",
    r"Let $f:\mathbb{R}\to\mathbb{R}$. Then $$f(2x)=2fx$$",
    r"$$O(n)-O(n)=0$$",
    r"We have $T(n)=O(n)$ and $S(n)=O(n)$. Then $$T(n)-S(n)=0$$",
    r"Let $H$ be the Hessian and $J$ the Jacobian. Then $$HJ=JH$$",
    # A density may exceed 1, and a covariance matrix may be singular
    r"Let $p$ be a density.¶Then $$\log p(x)\le0$$",
    r"For a continuous variable, $$p(x)\le1$$",
    r"Let $\Sigma$ be a covariance matrix. Then $$\det\Sigma>0$$",
    r"Let $L$ be the covariance matrix factor. Then $$L^T=L$$",
    # An equation or a definition ties letters together
    r"设 $y$ 是 $x$ 的函数，则 $$\frac{d}{dx}(xy)=y$$",
    r"$y$는 $x$의 함수이다. $$\frac{d}{dx}(xy)=y$$",
    r"Let $Ay=x$ with $A\in\mathbb{R}^{n\times n}$. Then $$\nabla_x y^Tx=y$$",
    r"Suppose $x^2+y^2=1$. Then $$\frac{d}{dx}(x^2+y^2)=2x$$",
    r"Let $x_{t-1}=ax_0$. Then $$\sum_{x_0}p(x_0)x_{t-1}=x_{t-1}$$",
    r"Let $t=1$. Then $$\sum_{x_0}p(x_0)x_{t-1}=x_{t-1}$$",
    r"Let $X_i\sim N(\mu,1)$ with $\mu=i$. Then $$E[X_1]=E[X_2]$$",
    # Words overrule the usual meaning of a letter
    r"Let $X_1,\ldots,X_n$ be i.i.d. with mean $\mu$ and let $\bar X$ be their median. Then $$E[\bar X]=\mu$$",
    r"A binary channel with crossover probability $p$ has input $X$ and output $Z$. Then $$P(Y=1|X=0)=p$$",
    r"$$p(x)\propto q(x)-q(x)$$",
    # These are claims
    r"Let $x=2$, $x^2=5$.",
    r"Let $a>0$, $(a+1)^2=a^2+1$.",
    r"Using $e^x\le1+x$ we are done.",
    r"Let $a>0$. By this assumption, $$(a+1)^2=a^2+1$$",
    r"The numbers $a$ and $b$ satisfy $$(a+b)^2=a^2+b^2$$",
    r"$$E[x^2]=x^2$$",
    r"Let $X\sim N(\mu,1)$. $$E[2X]=2E[X]=\mu$$",
    r"Substituting $(a+b)^2=a^2+b^2$ into the loss gives the result.",
    r"Consider $$\frac{d}{dx}x^3=2x^2$$",
    r"We solve $2x=6$ and find $$x=4$$",
    r"One can show that $c=a+b$.",
    r"Let $x=\mu+\sigma z$, so $a^2\ge0$. The noise is $$z=\frac{x+\mu}{\sigma}$$",
    # What is set aside, or is one of several values, is not in force
    r"Unlike the case $\lambda=0$, ridge shrinks: $$\frac{a}{1+\lambda}+1=a+1$$",
    r"Instead of $f(x)=x^2$, we use a robust loss. So $$f(2)+1=5$$",
    r"Ideally $q=p$, but in practice they differ. So $$D(p\|q)=0$$",
    r"People often choose $\gamma=1$.¶The return is $$r+\gamma v=r+v$$",
    r"The roots are $x=1$ and $x=2$. So $$x+1=3$$",
    r"The sum runs from $i=1$ to $n$. Each term is $$a_i+1=a_1+1$$",
    # What is random does not leave an expectation
    r"Let $N$ be a random variable. Then $$E[NX]=NE[X]$$",
    r"Let $\epsilon$ be Gaussian noise. Then $$E[\epsilon X]=\epsilon E[X]$$",
    r"$$E[(\hat\theta-\theta)^2]=(\hat\theta-\theta)^2$$",
    r"$$E[G_tR_t]=E[G_t]E[R_t]$$",
    # More ways to give a type
    r"Let $W,U\in R^{n\times n}$. Then $$WU=UW$$",
    r"Let $A$ and $B$ be $2\times2$. Then $$AB=BA$$",
    r"Let $X$ be Gaussian. Its entropy is $$H(X)\ge0$$",
    r"The differential entropy satisfies $$H(X)\ge0$$",
    r"Let $Q(s,a)$ be the action-value function. Then $$Q(s,a)\le1$$",
    r"Here $\sigma$ is any nonlinearity. Then $$\sigma(-z)=1-\sigma(z)$$",
    r"Let $H(X)$ be the Rényi entropy. Then $$H(X,Y)\le H(X)+H(Y)$$",
    # An alternative, an event and the condition of an action are no hypotheses
    r"Suppose $a=0$ or $b=0$. Then $$a+b=b+0$$",
    r"The probability that $x>0$ is one half. So $$|x|+x=2x$$",
    r"The algorithm stops when $g=0$. Each step is $$w-\eta g=w+0$$",
    # Later words end earlier ones
    r"Let $f(x)=x^2$.¶For every function $f$, $$f(x)+f(-x)=2f(x)$$",
    r"Let $A$ be a symmetric matrix.¶If $A$ is not symmetric, $$\nabla_x x^TAx=2Ax$$",
    r"Base case: let $n=1$. It holds.¶Inductive step: $$n(n+1)=2n^2$$",
    # No word makes a hypothesis of arithmetic, of a recalled fact or of an inverse
    r"For example $\log_2 8=4$.",
    r"Here $\frac{1}{2}+\frac{1}{3}=\frac{2}{5}$.",
    r"In any case: $$(x+1)^2=x^2+1$$",
    r"考虑到 $\ln(ab)=\ln a-\ln b$，可得结论。",
    r"Let $y=2x+1$, so $a^2\ge0$.¶The inverse is $$x=\frac{y+1}{2}$$",
]
TRUE = [
    # A bound that holds because a quantity with no term is a maximiser
    r"Define $Q(\theta,\theta^{(t)}) = \sum_z p(z|x,\theta^{(t)})\log p(x,z|\theta)$ and let "
    r"$\theta^{(t+1)} = \arg\max_\theta Q(\theta,\theta^{(t)})$. Then "
    r"$$\log p(x|\theta^{(t+1)}) - \log p(x|\theta^{(t)}) "
    r"\ge Q(\theta^{(t+1)},\theta^{(t)}) - Q(\theta^{(t)},\theta^{(t)}) \ge 0$$",
    # An equation to be solved, with its number in the middle
    r"Let $f(x) = x^2 - 4x$. Solving, $$\frac{d f(x)}{dx} = 0 = 2x - 4$$",
    # A count with an index is not the total of the same letter
    r"For all $y_i$, the best constant is $$\frac{n_k}{n} = \frac{\sum_{i=1}^n [y_i = k]}{n}$$",
    r"If $X = Y$ then $$H(X,Y) = -\sum_{x,y} p(x,y) \log p(x,y)$$",
    r"Let $e = 0.1$. Then $$\frac{d}{dx} e^x = e^x$$",
    r"Let $e = y - x$. Then $$\ln(2 \pi e) = 1 + \ln(2 \pi)$$",
    r"It has a double-exponential distribution: $$p(x) = \frac{1}{2b}\exp(-|x|/b)$$",
    r"$$\phi_1 = 0.4 \hskip 0.5cm \phi_2 = 0.5 \hspace{1cm} \phi_3 = 0.65$$",
    r"Let $f(x)=x^2$.¶Now let $f$ be linear. Then $$f(x+y)=f(x)+f(y)$$",
    r"Here $0/0=1$.",
    # Words state a constraint, an equation to solve, or that a factor is dropped
    r"The data are centred, so $$\sum_{i=1}^n(x_i+c)^2=\sum_{i=1}^nx_i^2+nc^2$$",
    r"The two lines meet where $$2x+1=3x-4$$",
    r"Consider $$x^2+2=3x$$",
    r"We drop the constant factor: $$\frac{d}{dw}(wx-y)^2=(wx-y)x$$",
    # Round numbers and orders of growth
    r"$$2^{10}\approx1000$$",
    r"$$O(n)+O(n)=O(n)$$",
    r"For large $n$, $$n^2+100n\le2^n$$",
    # A premise that is not worked out, or has ended
    r"Let $X,Y,Z\in\{0,1\}$ and $Y=X+Z$. Then $$P(Y=0)=P(X=0,Z=0)$$",
    r"If the loss is quadratic, then $L=x^2$. If it is absolute, then $L=|x|$.",
    r"If we use the squared loss then $$L(y)=y^2$$¶With the absolute loss we get $$L(2)=2$$",
    r"Suppose $x>0$, $x^2=2x+3$.",
    # The author says that it is wrong
    r"Students often write $(a+b)^2=a^2+b^2$, which is wrong.",
    r"**Wrong:** $\log(a+b)=\log a+\log b$",
    r"Find the error: $$(a+b)^2=a^2+b^2$$",
    r"We would get $1=0$, a contradiction.",
    r"This gives $0<0$, which is absurd.",
    r"这样就有 $1=0$，矛盾。",
    # A general remark in passing withdraws nothing
    r"Let $X$ and $Y$ be independent. In general we write $H$ for entropy. Then $$H(X,Y)=H(X)+H(Y)$$",
    # The newest range holds
    r"Let $x>0$. Then $|x|=x$.¶Now suppose $x$ is negative. Then $$|x|=-x$$",
    # Base ten
    r"Logs are to base 10. $$\log 1000=3$$",
    r"The pH uses the common logarithm: $$-\log 10^{-7}=7$$",
    r"The gain in decibels is $$10\log 100=20$$",
    # Other arithmetics
    r"Working modulo 2, $$1+1=0$$",
    r"In $\mathbb{F}_2$ we have $$(a+b)^2=a^2+b^2$$",
    r"In Boolean algebra, $$x+x=x$$",
    r"Let $i$ be the imaginary unit. $$(1+i)^2=2i$$",
    r"In binary, $$10+11=101$$",
    r"With integer division, $$7/2=3$$",
    # The sentence does not assert it as it stands
    r"Let $y=x^2$. Holding $y$ fixed, $$\frac{\partial}{\partial x}(xy)=y$$",
    r"It is not true in general that $(a+b)^2=a^2+b^2$.",
    r"To first order, $$(1+\epsilon)^2=1+2\epsilon$$",
    r"Dropping constants, $$(x-\mu)^2=x^2-2x\mu$$",
    r"In the loop we update $$i=i+1$$",
]
# The near neighbours of the false ones, which the same words must still prove.
PROVED = [
    r"Let $z_j = \sum_i a_i w_{ij}$ and $a_j = g(z_j)$. Then "
    r"$$\frac{\partial a_j}{\partial w_{ij}} = g'(z_j) \frac{\partial z_j}{\partial w_{ij}}$$",
    r"Let $f(x) = y$. Then $$2 f(x) = 2y$$",
    r"Let $f(x) = c$. Then $$f'(x) = 0$$",
    r"For $n \ge 0$, $$\sum_{k=0}^n \binom{n}{k} = 2^n$$",
    r"Let $n \ge 0$ and $A \in \mathbb{R}^{n \times n}$. Then $$(A^\top)^\top = A$$",
    r"Let $e = y - x$. Then $$\frac{d}{dy} e^2 = 2e$$",
    r"Let $e = y - x$. Then $$\log_e e^z = z$$",
    r"Let $X \in \mathbb{R}^{n \times d}$ and $e = y - Xw$. Then $$e^\top e = (y - Xw)^\top (y - Xw)$$",
    r"Let $\Gamma(x) = \int_0^\infty t^{x-1} e^{-t} dt$. Then $$\Gamma(x+1) = x\Gamma(x)$$",
    r"If $x=0$ then $xy=0$.",
    r"Let $X$ follow a discrete uniform distribution: $$X \sim \mathcal{U}(a,b).$$ Then $$H(X) = \log(b-a+1)$$",
    r"$$x \kern-2pt + \mkern 3mu x = 2x$$",
    r"If $P(X = E[X]) = 1$, then $$\operatorname{Var}(X) \ge 0$$",
    r"We usually take $\gamma=1$. Then $$r+\gamma v=r+v$$",
    r"$$E[R_t+\gamma G_t]=E[R_t]+\gamma E[G_t]$$",
    r"Let $N$ be a random variable. Then $$E[N+X]=E[N]+E[X]$$",
    r"Let $x=\mu+\sigma z$, so $a^2\ge0$. The noise is $$z=\frac{x-\mu}{\sigma}$$",
    r"$$a+b=1$$ So $$b=1-a$$ Let $a=2c$. $$b=1-2c$$",
    r"For example, let $a=2$.¶The square is $$(a+1)^2=9$$",
    r"Setting $a=2$ gives a parabola.¶Then $$(a+1)^2=9$$",
    r"Let $f(x)=x$ for positive $x$. Then $$f(2)+1=3$$",
    r"Let $p(x)$ be a probability mass function. Then $$p(x)\le1$$",
    r"Let $C$ be a covariance matrix. Then $$x^TC^{-1}x\ge0$$",
    r"设 $Y$ 是 $X$ 的函数，则 $$H(Y|X)=0$$",
    r"For any events $A$ and $B$ where $A$ is a subset of $B$, $$P(B\setminus A)=P(B)-P(A)$$",
    r"Suppose $x+y=1$. Then $$\frac{\partial}{\partial x}(xy)=y$$",
    r"A binary channel with crossover probability $p$ has input $X$ and output $Z$. Then $$P(Z=1|X=0)=p$$",
    r"$$(1+h)^2+O(h^3)=1+2h+h^2+O(h^3)$$",
    r"Let $X$ and $Y$ be two independent fair coin flips. $$H(X,Y)=H(X)+H(Y)$$",
    r"Let $X$ and $Y$ be independent Poisson variables. $$H(X,Y)=H(X)+H(Y)$$",
    r"Suppose $X$ and $Y$ are independent dice. $$I(X;Y)=0$$",
    r"It is clear that $X$ and $Y$ are independent, so $$I(X;Y)=0$$",
    r"Without loss of generality assume $x$ is positive. Then $$|x|=x$$",
    r"Let $\lambda$ be a positive learning rate. $$|\lambda|=\lambda$$",
    r"Given $Z$, $X$ and $Y$ are independent. So $$I(X;Y|Z)=0$$",
    r"给定 $Z$ 时，$X$ 与 $Y$ 相互独立，则 $$I(X;Y|Z)=0$$",
    r"Let $X$ and $Y$ be each independent of $Z$. Then $$I(Y;Z)=0$$",
    r"Let $x>0$.¶Now suppose $x$ is negative. Then $$|x|=-x$$",
    r"Suppose for contradiction that $x<0$. Then $$|x|=-x$$",
    r"Let $x>0$. In general, $$\sqrt{x^2}=x$$",
    r"Let $f(x)=x$ for $x\ge0$, and let $f(x)=-x$ for $x<0$. Then $$f(2)+f(3)=5$$",
    r"Let $a_i=0$ for $i>3$. Then $$a_5+1=1$$",
    r"Choose $t$ such that $g(t)=t$. Then $$g(t)-t=0$$",
    r"Let $y$ be a function of $x$. Then $$\frac{d}{dx}y^2=2y\frac{dy}{dx}$$",
    r"Logs are to base 10. $$\log 1000=3$$",
]


def steps_of(text):
    document = scan_text(text.replace("¶", "\n\n"), ".md")
    return check_document(document, settings=Settings(), assume=(), timeout=30)


def last_verdict(text):
    return steps_of(text)[-1].verdict


def test_a_claim_is_not_proved_from_a_later_reason_that_is_refuted():
    claim, reason = steps_of(r"We have $\ln(a+b) = \ln a + \ln b$ because $e^{\ln a + \ln b} = a+b$.")
    assert (claim.verdict, claim.code, reason.verdict) == ("open", "carried-error", "refuted")


def test_a_definition_further_on_ends_nothing_before_it():
    between = "".join(rf"$$x^2 + {k} > 0$$¶" for k in range(1, 9))
    steps = steps_of(rf"$$s^2 = 2ab + 2c$$¶So $$s^2 = 2(ab + c)$$¶{between}Let $$c = r t$$")
    assert steps[1].verdict == "proved"


def test_a_sum_from_zero_says_when_its_limit_may_not_be_zero():
    (step,) = steps_of(r"$$\sum_{k=0}^n \binom{n}{k} (-1)^k = 0$$")
    assert (step.verdict, step.provided) == ("proved", (r"n \ge 1",))


@pytest.mark.parametrize("text", FALSE)
def test_a_false_step_is_not_passed(text):
    assert last_verdict(text) not in ("proved", "given")


@pytest.mark.parametrize("arrow", [r"\Rightarrow", r"\implies", r"\iff"])
def test_a_link_of_a_chain_is_not_proved_from_the_links_after_it(arrow):
    links = ["f'(y) = 0", r"\frac{a}{y} + \frac{b}{1-y} = 0", "ay - by - a = 0", "y(a-b) - a = 0", "y(a-b) = a"]
    text = r"Let $f(y) = a \ln y + b \ln(1-y)$. Set its derivative to zero: $$" + f" {arrow} ".join(links) + "$$"
    steps = steps_of(text)
    assert steps[2].lhs.startswith(r"\frac{a}{y}")
    assert steps[2].verdict not in ("proved", "given")


@pytest.mark.parametrize("text", [r"$$2^{10}\approx2000$$", r"Let $x=2$, $x^2=5$.", r"Using $e^x\le1+x$ we are done."])
def test_what_can_be_no_condition_or_rounding_is_reported(text):
    assert last_verdict(text) in ("refuted", "conditional")


@pytest.mark.parametrize("text", TRUE)
def test_a_true_step_raises_no_alarm(text):
    assert last_verdict(text) not in ("refuted", "conditional")


@pytest.mark.parametrize("text", PROVED)
def test_the_words_still_prove_what_they_say(text):
    assert last_verdict(text) == "proved"
