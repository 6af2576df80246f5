from services.config.extending import SYNONYMS as SYNONYMS
from services.config.lists import LISTS as LISTS
from services.config.lists import OTHER as OTHER
from services.config.lists import ListName as ListName
from services.config.lists import add_entry as add_entry
from services.config.lists import entries_of as entries_of
from services.config.lists import entry_called as entry_called
from services.config.lists import rejection_reason_id as rejection_reason_id
from services.config.lists import rejection_reasons as rejection_reasons
from services.config.lists import unit_id as unit_id
from services.config.models import Currency, TimeZone
from services.config.models import Reference as Reference
from services.config.models import RejectionReason as RejectionReason
from services.config.places import zone_of_place as zone_of_place
from services.config.taxonomies import MAX_FILE_BYTES as MAX_FILE_BYTES
from services.config.taxonomies import Entry as Entry
from services.config.taxonomies import Taxonomy as Taxonomy
from services.config.taxonomies import read_taxonomy as read_taxonomy
from services.config.vocabularies import ImportSkills as ImportSkills
from services.config.vocabularies import SkillsImport as SkillsImport
from services.config.vocabularies import current_vocabulary as current_vocabulary
from services.config.vocabularies import import_skills as import_skills
from services.config.vocabularies import preview_skills_import as preview_skills_import
from services.config.vocabularies import stored_vocabulary as stored_vocabulary
from services.kernel.context import Context
from services.kernel.errors import Invalid


def check_currency(ctx: Context, code: str) -> None:
    if not ctx.session.get(Currency, code):
        raise Invalid("currency", f"{code} is not a currency that I know. Use a code such as GBP, EUR or USD.")


def check_time_zone(ctx: Context, name: str) -> None:
    if not ctx.session.get(TimeZone, name):
        raise Invalid("time_zone", f"{name} is not a time zone. Use a name such as Europe/London.")
