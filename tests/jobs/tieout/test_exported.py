"""An export ties out clean, and one edited number is caught."""

import re
from functools import cache

import pytest

from iris_wot.jobs.documents import document_of
from iris_wot.jobs.registry import gather
from iris_wot.jobs.tieout.files.formats import read_paper
from iris_wot.jobs.tieout.tying import Original
from iris_wot.reports.document.office import flow, slides, word
from tests.support.tying import tied
