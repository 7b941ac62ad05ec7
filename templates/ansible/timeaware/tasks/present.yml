- name: List the wheels
  ansible.builtin.find:
    paths: "{{ timeaware_wheels }}"
    patterns: "timeaware-*.whl"
    get_checksum: true
  register: timeaware_wheel_files
  when: timeaware_wheels | length > 0

- name: Work out the source
  ansible.builtin.set_fact:
    timeaware_source: >-
      {{ ['--no-index', '--find-links', timeaware_wheels, 'timeaware'] if timeaware_wheels
         else ['git+' ~ timeaware_git_url ~ ('@' ~ timeaware_git_ref if timeaware_git_ref else '')] }}

# A hash, since a git URL may hold a token.
- name: Work out what should be installed
  ansible.builtin.set_fact:
    timeaware_wanted: >-
      {{ [timeaware_source, timeaware_python,
          timeaware_wheel_files.files | default([]) | map(attribute='checksum') | sort]
         | to_json | hash('sha1') }}

- name: See whether that is what was installed
  ansible.builtin.stat:
    path: "{{ timeaware_folder }}/venv/installed-{{ timeaware_wanted }}"
  register: timeaware_installed

- name: Note that the package will be installed
  ansible.builtin.debug:
    msg: Installing timeaware in {{ timeaware_folder }}
  changed_when: true
  when: not (timeaware_installed.stat.exists and timeaware_program.stat.exists)
  register: timeaware_package

# Hooks run from their own copy of the runtime, so they go on while the environment is made again.
- name: Install the package
  ansible.builtin.command:
    argv: "{{ item }}"
  loop:
    - ["{{ timeaware_python }}", -m, venv, --clear, "{{ timeaware_folder }}/venv"]
    - "{{ [timeaware_folder ~ '/venv/bin/python', '-m', 'pip', 'install', '--quiet', '--no-cache-dir'] + timeaware_source }}"
    - [touch, "{{ timeaware_folder }}/venv/installed-{{ timeaware_wanted }}"]
  loop_control:
    label: "{{ item[:3] | join(' ') }}"
  when: timeaware_package is changed

- name: See whether the package can be run
  ansible.builtin.stat:
    path: "{{ timeaware_folder }}/venv/bin/timeaware"
  register: timeaware_program

- name: Apply the policy
  ansible.builtin.include_tasks: run.yml
  vars:
    timeaware_words: >-
      {{ ['setup', '--policy', '-']
         + (['--python', timeaware_hook_python] if timeaware_hook_python else []) }}
