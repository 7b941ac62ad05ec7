# Two tasks, not one that looks at ansible_check_mode: that variable misses a play's own check_mode.
- name: Run timeaware
  when: timeaware_program.stat.exists
  vars:
    timeaware_command: "{{ [timeaware_path] + timeaware_words + timeaware_flags }}"
  environment:
    PYTHONDONTWRITEBYTECODE: "1"
  block:
    - name: Plan the changes
      ansible.builtin.command:
        argv: "{{ timeaware_command + ['--dry-run'] }}"
        stdin: "{{ timeaware_policy_text }}"
      check_mode: false
      register: timeaware_plan
      changed_when: timeaware_plan.stdout[:1] == '{' and (timeaware_plan.stdout | from_json).changed
      # One agent's refusal must not keep the others from being handled. It fails the host below.
      failed_when: timeaware_plan.rc not in [0, 1]

    - name: Make the changes
      ansible.builtin.command:
        argv: "{{ timeaware_command + ['--yes'] }}"
        stdin: "{{ timeaware_policy_text }}"
      when: timeaware_plan is changed

    - name: Report what was refused
      ansible.builtin.fail:
        msg: "{{ timeaware_plan.stdout }} {{ timeaware_plan.stderr }}"
      when: timeaware_plan.rc == 1
