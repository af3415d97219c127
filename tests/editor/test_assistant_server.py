import sys

import pytest
from mcp import Client, StdioServerParameters

from symbolic_it.cli import servers


@pytest.mark.asyncio
async def test_an_assistant_checks_restates_and_derives(tmp_path, cache_folder):
    (notes := tmp_path / "notes.tex").write_text("$$H(X) \\ge 0$$\n$$H(X,Y) = H(X) + H(Y)$$")
    arguments, environment = ["-m", "symbolic_it", "mcp"], {"XDG_CACHE_HOME": str(cache_folder.parents[1])}
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=environment, cwd=tmp_path)
    ) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["prove", "derive", "check"]
        assert all(tool.annotations.read_only_hint and "properties" in tool.output_schema for tool in tools)

        report = await call("check", path="notes.tex")
        [step] = report["steps"]
        assert (report["counts"]["proved"], step["line"], step["verdict"]) == (1, 2, "conditional")
        restated = await call("prove", claim=f"{step['lhs']} = {step['rhs']}", assume=step["holds_if"])
        assert (restated["verdict"], restated["evidence"]) == ("proved", "certificate")
        assert (restated["read_as"], restated["hypotheses"]) == ("H(X, Y) = H(X) + H(Y)", [r"X \perp Y"])

        [step] = (await call("check", text="\r\n$\\ln x \\ge x - 1$"))["steps"]
        assert (step["verdict"], step["line"], list(step["counterexample"]["values"])) == ("refuted", 2, ["x"])
        lines = (await call("derive", expression="H(X|Y)", to="H(X)"))["lines"]
        assert [(line["relation"], line["expression"]) for line in lines] == [("=", "H(X) - I(X; Y)"), (r"\le", "H(X)")]

        assert "^" in await call("prove", claim=r"\nosuch{x} = 1")
        assert "error" in await call("prove", claim="__import__('os').mkdir('made') = 1")
        assert "is not a file" in await call("check", path="absent.md")
        assert "give `path` or `text`" in await call("check")
        assert "timeout" in await call("prove", claim="x = x", timeout=0)
        assert (await call("prove", claim="x = x"))["verdict"] == "proved"
    assert list(tmp_path.iterdir()) == [notes]
    assert not cache_folder.parent.exists()


@pytest.mark.parametrize("extra", ["lsp", "mcp"])
def test_a_missing_extra_is_named(monkeypatch, extra):
    monkeypatch.setattr(servers, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=rf'pip install "\.\[{extra}\]"'):
        getattr(servers, extra)()
