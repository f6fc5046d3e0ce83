"""Every stated limit, each set well above what real wikis and users bring."""

MEGABYTE = 1 << 20

# One page's wikitext. MediaWiki's own default is 2 MB. A larger page is skipped and reported.
PAGE_BYTES = 32 * MEGABYTE
# One <page> element with all its revisions, or the header before the first page.
PAGE_XML_BYTES = 256 * MEGABYTE
# Templates, links or tables inside one another. Deeper markup is not interpreted.
NESTING_DEPTH = 100
# A wiki's own templates: how deep they call one another; the calls and parameters that one call
# may take, and the bytes that they may add to a page, both as in MediaWiki; and the bytes that they
# may add to the pages of one chunk of a dump. A call that goes further is dropped and counted.
TEMPLATE_DEPTH = 40
EXPANSION_STEPS = 1_000_000
EXPANSION_BYTES = 2 * MEGABYTE
BATCH_EXPANSION_BYTES = 256 * MEGABYTE
# A title, as in MediaWiki. Brackets around anything longer are not a link.
TITLE_BYTES = 255
# An anchor with more words is a sentence, not a name, and is not looked for in text.
NAME_WORDS = 16
# One INSERT statement of an SQL table. Wikimedia writes about 1 MB.
SQL_STATEMENT_BYTES = 256 * MEGABYTE
# One text given to a query, or one cell of a user's table.
TEXT_CHARACTERS = 50_000_000
# One row of a user's table: its lines, and the separators in one of them.
ROW_LINES = 2_000_000
ROW_SEPARATORS = 10_000_000
# A file that is read whole, such as queries, judgements, aliases or CoNLL; or a PDF or Word file.
WHOLE_FILE_LINES = 20_000_000
WHOLE_FILE_CHARACTERS = 500_000_000
RICH_FILE_BYTES = 256 * MEGABYTE
# Threads or processes on one machine.
WORKERS = 4096
# A question for `ask`. The longest in public sets have a few hundred.
QUESTION_CHARACTERS = 2000
# The ancestors of one category. A few levels up, most of Wikipedia's categories are among them.
CATEGORY_ANCESTORS = 10_000
# An indexed metadata value is filtered by its start, and a longer list of fractions not at all.
FILTER_VALUE_CHARACTERS = 1000
FILTER_FRACTIONS = 32
# The labels of `classify`; and their names, descriptions and examples together.
LABELS = 10_000
LABEL_TEXTS = 100_000
# A status file or folder listing on a download server.
LISTING_BYTES = 64 * MEGABYTE
# The longest Retry-After that a download waits for.
RETRY_WAIT_SECONDS = 3600
# One request to the server: its body, and its reply.
REQUEST_BYTES = 16 * MEGABYTE
REPLY_BYTES = 256 * MEGABYTE
# Its URL and headers.
REQUEST_HEAD_BYTES = 256 << 10
# The texts or titles of one request; its pairs or spans; its k; and k times its texts.
REQUEST_TEXTS = 1000
REQUEST_PAIRS = 100_000
REQUEST_K = 1000
REQUEST_RESULTS = 100_000
# How long a request's body may take to arrive, and how long a worker may spend on it.
UPLOAD_SECONDS = 60
REQUEST_SECONDS = 300
# The requests that the server holds at once, and their bodies together.
QUEUE_REQUESTS = 256
QUEUE_BYTES = 256 * MEGABYTE
# A NIF document, whose graph takes far more memory than its text; and one IRI in it.
NIF_BYTES = 4 * MEGABYTE
IRI_CHARACTERS = 2000
# A name, query or question from an agent, and a text that it wants linked.
AGENT_QUERY_CHARACTERS = 2000
AGENT_TEXT_CHARACTERS = 100_000
# One text whose references are resolved. A long novel has 3 million.
COREFERENCE_CHARACTERS = 10_000_000

# The manifest, notice or aliases in a packed knowledge base. Its arrays' sizes are in the manifest.
PACKED_RECORD_BYTES = 256 * MEGABYTE
# In the front matter of one Markdown note. YAML can repeat a value by reference.
FRONT_MATTER_VALUES = 100_000
