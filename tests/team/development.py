from fbd_engine.core.phases import Phase
from tests.team.base import STORY


class Development:
    def develop(self, data=None, **options):
        self.nominate(self.run(self.data(data), **options))
        self.answer(**STORY["answers"]["development"])
        return self

    def to_deployment(self, **options):
        self.to_development(**options).develop().approve(Phase.DEVELOPMENT)
        return self
