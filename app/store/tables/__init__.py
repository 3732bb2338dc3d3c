"""The schema, by area. Migrations make it; a test checks that the two agree."""

from app.store.tables.accounts import Account, Failure, Link, Login, Member, Token
from app.store.tables.analyses import Analysis
from app.store.tables.base import Base, now
from app.store.tables.consensus import Consensus, SignOff
from app.store.tables.deadlines import Deadline, Extension
from app.store.tables.discussion import Comment, Correction, Note
from app.store.tables.drafts import Draft, Save
from app.store.tables.mailings import Mailing, Meeting
from app.store.tables.models import DecisionModel, NetworkLink, StoredNetwork
from app.store.tables.outbox import Mail
from app.store.tables.panel import Attestation, BackgroundAnswer, Expert, GivenScorecard
from app.store.tables.privacy import PrivacyNotice
from app.store.tables.questions import (
    Condition,
    Evidence,
    Image,
    OtherVersion,
    Question,
    QuestionSet,
    Section,
    Series,
)
from app.store.tables.sessions import Answer, Exposure, Round, Session
from app.store.tables.studies import Event, Study
from app.store.tables.trials import Arm, Trial

__all__ = [
    "Account",
    "Analysis",
    "Answer",
    "Arm",
    "Attestation",
    "BackgroundAnswer",
    "Base",
    "Comment",
    "Condition",
    "Consensus",
    "Correction",
    "Deadline",
    "DecisionModel",
    "Draft",
    "Event",
    "Evidence",
    "Expert",
    "Exposure",
    "Extension",
    "Failure",
    "GivenScorecard",
    "Image",
    "Link",
    "Login",
    "Mail",
    "Mailing",
    "Meeting",
    "Member",
    "NetworkLink",
    "Note",
    "OtherVersion",
    "PrivacyNotice",
    "Question",
    "QuestionSet",
    "Round",
    "Save",
    "Section",
    "Series",
    "Session",
    "SignOff",
    "StoredNetwork",
    "Study",
    "Token",
    "Trial",
    "now",
]
