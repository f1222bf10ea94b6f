# The alert rules know these questions by their ids. Reword them freely, and keep the ids.
name: morning
greeting: I have a few short questions about how you are doing.
closing: That is all my questions. Thank you, {name}, and take care.
emergency_notice: >-
  I am alerting your family now. If you need urgent help, hang up and call your emergency number.
reprompt_prefix: Sorry, I missed that.
questions:
  - id: slept_well
    type: yes_no
    ask: Did you sleep well?
    reprompt: Did you sleep well last night? Please say yes or no.

  - id: took_meds
    type: yes_no
    ask: Did you take your medication this morning?
    reprompt: Did you take this morning's medication? Please say yes or no.

  - id: has_eaten
    type: yes_no
    ask: Have you eaten today?
    reprompt: Have you eaten anything today? Please say yes or no.

  - id: in_pain
    type: yes_no
    polarity: problem
    ask: Do you have any pain?
    reprompt: Do you have pain anywhere today? Please say yes or no.
    followups:
      - when: yes
        id: pain_level
        type: scale
        min: 0
        max: 10
        ask: How strong is the pain, from 0 to 10, where 10 is the worst?
        reprompt: Please pick one number for the pain, from 0 to 10.
      - when: yes
        id: pain_where
        type: text
        ask: Where is the pain?

  - id: had_fall
    type: yes_no
    polarity: problem
    ask: Have you had a fall since your last check-in?
    reprompt: Have you had a fall, even a small one? Please say yes or no.

  - id: day_of_week
    type: day_of_week
    ask: And what day of the week is it?
    reprompt: Please tell me what day of the week it is.

  - id: mood
    type: scale
    min: 1
    max: 5
    ask: How is your mood, from 1 to 5, where 5 is the best?
    reprompt: Please pick one number for your mood, from 1 to 5.
