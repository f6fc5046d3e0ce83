from wikisense._core.topk import Ranking as Ranking
