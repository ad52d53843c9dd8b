"""A checkout cannot make a server reach the network."""

import asyncio

from tests.support.deck import use_server

SCHEMA = b'{"properties": {"a": {"type": "string"}}}'


async def test_a_schema_that_a_yaml_file_names_is_downloaded_only_when_allowed(deck):
    requests = []

    async def serve(reader, writer):
        requests.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(SCHEMA), SCHEMA))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as site:
        url = f"http://127.0.0.1:{site.sockets[0].getsockname()[1]}/schema.json"
        deck.write({"a.yaml": f"# yaml-language-server: $schema={url}\na: 1\n"})

        use_server("yamlls")
        (found,) = (await deck.complete("diagnostics", paths=["a.yaml"])).diagnostics
        assert (found.severity, requests) == ("warning", [])
        assert "off the network" in found.message

        use_server("yamlls", servers={"yamlls": {"notifications": [], "env": {"no_proxy": "127.0.0.1"}}})
        (found,) = await deck.errors("a.yaml")
        assert "Incorrect type" in found.message
