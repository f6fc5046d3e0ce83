"""The HTTP server.

One process speaks HTTP (`running`, `app`, `access`). It passes each body, unparsed, through `relay`
and `pool` to a `worker` process, which answers by `json_api` or one of the `drop_ins`.
"""
