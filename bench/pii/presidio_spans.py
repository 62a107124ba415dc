"""Reads a JSON array of texts, and prints Presidio's spans for each, with UTF-16 offsets."""

import json
import sys

import tldextract
from presidio_analyzer import AnalyzerEngine

# The email recogniser would otherwise download the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
engine = AnalyzerEngine()


def spans_of(text):
    def units(offset):
        return len(text[:offset].encode("utf-16-le")) // 2

    return [
        {"type": span.entity_type, "start": units(span.start), "end": units(span.end), "score": span.score}
        for span in engine.analyze(text, language="en")
    ]


json.dump([spans_of(text) for text in json.load(sys.stdin)], sys.stdout)
