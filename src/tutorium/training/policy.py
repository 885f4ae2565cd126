"""`tutors.network` as a Stable-Baselines3 policy, with a critic beside it."""

from collections.abc import Callable

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import Tensor, nn

from tutorium.training.episodes import TRUTHS
from tutorium.tutors.features import FEATURES, TIME, TIME_RANGE
from tutorium.tutors.network import SIZES, WIDTH, rank_methods, rank_topics

# Small differences between topics and methods matter, so the logits are made to grow quickly.
_TOPIC_SHARPNESS, _METHOD_SHARPNESS = 4.0, 2.0
_VALUE_SCALE = 4.0


def _new_actor() -> nn.ParameterDict:
    layers = nn.ParameterDict()
    for name, (inputs, outputs) in SIZES.items():
        gain = 0.01 if name in ("priority", "method") else 1.0  # all actions start alike
        layers[f"{name}_weight"] = nn.init.orthogonal_(torch.empty(inputs, outputs), gain)
        layers[f"{name}_bias"] = torch.zeros(outputs)
    return layers


def _draw(logits: Tensor, given: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """The given choices or new ones, their log probabilities, and the entropies."""
    log_chances = logits.log_softmax(1)
    chances = log_chances.exp()
    choice = chances.multinomial(1) if given is None else given.long()
    return choice, log_chances.gather(1, choice)[:, 0], -(chances * log_chances).sum(1)


class TopicPolicy(ActorCriticPolicy):
    """Draws a topic, and then a method for it. Only the critic reads the true state."""

    def _build(self, lr_schedule: Callable[[float], float]) -> None:
        self.actor = _new_actor()
        self.critic_of_topic = nn.Sequential(
            nn.Linear(FEATURES + TRUTHS, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        )
        self.critic = nn.Sequential(nn.Linear(WIDTH, 64), nn.SiLU(), nn.Linear(64, 1))
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        actions, log_chance, _ = self._act(obs)
        return actions, self.predict_values(obs), log_chance

    def evaluate_actions(self, obs: Tensor, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        _, log_chance, entropy = self._act(obs, *actions.split(1, dim=1))
        return self.predict_values(obs), log_chance, entropy

    def predict_values(self, obs: Tensor) -> Tensor:
        budget_left = 0.5 - obs[:, :1, TIME] / TIME_RANGE
        return _VALUE_SCALE * budget_left * self.critic(self.critic_of_topic(obs).mean(1))

    def _act(
        self, obs: Tensor, topic: Tensor | None = None, method: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        features = obs[..., :FEATURES].contiguous()
        logits, encodings = rank_topics(self.actor, features)
        topic, topic_log_chance, topic_entropy = _draw(_TOPIC_SHARPNESS * logits, topic)
        chosen = (torch.arange(len(topic))[:, None], topic)
        logits = rank_methods(self.actor, features[chosen], encodings[chosen])
        method, method_log_chance, method_entropy = _draw(_METHOD_SHARPNESS * logits, method)
        actions = torch.cat([topic, method], dim=1)
        return actions, topic_log_chance + method_log_chance, topic_entropy + method_entropy
