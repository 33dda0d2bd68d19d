"""A model's replies, kept as they come, so that a study which is stopped resumes without paying twice."""

from prompt2loop.models import Completion
from prompt2loop.models.recording import completion_from_json, completion_to_json
from prompt2loop.store.documents import Documents


class StoredReplies:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def get(self, key: str) -> Completion | None:
        saved = self._documents.get(key)
        return None if saved is None else completion_from_json(saved)

    def put(self, key: str, completion: Completion) -> None:
        self._documents.put(key, completion_to_json(completion))
