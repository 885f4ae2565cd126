spec_version: 1
name: adaptive-tutor-env
version: 0.1.0
description: Choose what a simulated student studies next, and how.
type: space
runtime: fastapi
app: server.app:app
port: 7860

tasks:
  - {id: single_subject_mastery, difficulty: easy, max_steps: 20}
  - {id: multi_subject_balance, difficulty: medium, max_steps: 50}
  - {id: long_term_retention, difficulty: hard, max_steps: 80}
  - {id: hidden_student, difficulty: hard, max_steps: 80}
  - {id: knowledge_gaps, difficulty: hard, max_steps: 100}

validation:
  reward:
    range: [-1.0, 1.0]
    floor_margin: 0.1
  # With room for the grader's models, which only /explain and /lesson load.
  resources:
    cpu: 2.0
    memory_mb: 4096
    disk_mb: 4096
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
    declared_tools: [start_episode, observe, teach]
  types:
    tags: [education, tutoring, simulation]
