# For actor_rollout_ref.rollout.agent.agent_loop_config_path. It plays every environment.
- name: tutorium
  _target_: tutorium.integrations.verl.agent_loop.EpisodeLoop
