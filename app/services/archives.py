"""A whole study out and in. Links and accounts stay behind: an imported study gets new links."""

from sqlalchemy.exc import DataError, IntegrityError

from app.domain.errors import Refused
from app.domain.people import AccountRole, LinkKind
from app.services import links
from app.services.changes import Staff, log
from app.services.importing import unfinished
from app.services.studies import note_export
from app.store import archive, studies
from app.store.archive import Rows
from app.store.engine import Db
from app.store.tables import Account, Member, Study


def export_study(db: Db, staff: Staff) -> Rows:
    note_export(db, staff, "the study archive")
    return archive.dump_study(db, staff.study.id)


def import_study(db: Db, key: bytes, account: Account, rows: Rows, title: str) -> Study:
    try:
        study = db.get_one(Study, archive.load_study(db, rows))
        db.add(Member(study_id=study.id, account_id=account.id, role=AccountRole.FACILITATOR))
        links.issue(db, key, LinkKind.JOIN, study_id=study.id)
        with unfinished(db, study, title):
            archive.load_contents(db, rows, study.id)
            for expert in studies.experts(db, study.id, removed_too=True):
                links.issue(db, key, LinkKind.SEAT, study_id=study.id, expert_id=expert.id)
            staff = Staff(account, study, AccountRole.FACILITATOR)
            log(db, staff, "Imported the study from an archive")
    except (KeyError, TypeError, ValueError, DataError, IntegrityError):
        db.rollback()
        raise Refused("This archive is incomplete, so nothing was imported.") from None
    return study
