# Model-labelled. Each question has a verified answer. Those under `same` should get that answer,
# and those under `other` look alike but should not. The rules were chosen on `choosing` alone.
choosing:
  - question: What are the office opening hours on Saturday?
    answer: On Saturday the office is open from 10:00 to 14:00.
    same:
      - When is the office open on Saturdays?
      - What time does the office open on Saturday?
      - saturday office hours
      - Hi, can you tell me the Saturday opening hours of the office please?
    other:
      - What are the office opening hours on weekdays?
      - What are the office opening hours on Sunday?
      - What are the office opening hours?
      - What are the gym opening hours on Saturday?
  - question: How many days of annual leave do employees get?
    answer: Employees get 28 days of annual leave.
    same:
      - How much annual leave do employees get?
      - How many vacation days do employees have per year?
      - What is the annual leave allowance for employees?
      - How many days of annual leave do I get?
    other:
      - How many days of sick leave do employees get?
      - How many days of annual leave do contractors get?
      - How do employees request annual leave?
      - How many days of annual leave can employees carry over?
  - question: What is the hotel cap in Berlin?
    answer: It is 160 euros a night.
    same:
      - How much can I spend on a hotel in Berlin?
      - What's the maximum hotel price for Berlin?
      - berlin hotel limit
    other:
      - What is the hotel cap in Munich?
      - What is the meal cap in Berlin?
      - what is the hotel cap in paris
      - Which hotel should I book in Berlin?
  - question: How do I reset my VPN password?
    answer: Open the self-service portal and choose Reset VPN.
    same:
      - I forgot my VPN password, how can I reset it?
      - What are the steps to reset the VPN password?
      - How can I change my VPN password?
    other:
      - How do I reset my email password?
      - How do I install the VPN?
      - How often must I reset my VPN password?
  - question: Who approves expenses over 500 euros?
    answer: The finance director does.
    same:
      - Who has to sign off on expenses above 500 euros?
      - Who gives approval for an expense of more than 500 euros?
    other:
      - Who approves expenses under 500 euros?
      - Who approves expenses over 5000 euros?
      - Who approves purchases of laptops?
  - question: Do we have dental insurance?
    answer: Yes, through Delta Dental. Enrol in Workday.
    same:
      - Does the company offer dental cover?
      - Is dental insurance included in our benefits?
      - Is there a dental plan?
    other:
      - Do we have vision insurance?
      - Do we have travel insurance?
      - How much does dental insurance cost?
  - question: When is payday?
    answer: Salaries are paid on the 25th of each month.
    same:
      - When do we get paid?
      - What day is payday?
      - On which day of the month are salaries paid?
    other:
      - When is the bonus paid?
      - When is payday in December?
      - Who handles payroll?
  - question: What is the notice period for resigning?
    answer: It is eleven weeks.
    same:
      - How much notice do I have to give when I resign?
      - How long is the notice period if I quit?
      - What's the resignation notice period?
    other:
      - What is the notice period during probation?
      - What is the notice period for taking leave?
      - Who do I tell when resigning?
  - question: How do I enable two-factor authentication?
    answer: Go to Settings, then Security, and scan the code.
    same:
      - How can I turn on two-factor authentication?
      - How to set up two-factor authentication?
    other:
      - How do I disable two-factor authentication?
      - Why do we use two-factor authentication?
      - How do I enable single sign-on?
  - question: What does error E4012 mean?
    answer: The licence server is unreachable.
    same:
      - What is the meaning of error E4012?
      - I'm getting error E4012, what does it mean?
    other:
      - What does error E4013 mean?
      - What does error 500 mean?
  - question: Where can visitors park?
    answer: In the north lot, behind the warehouse.
    same:
      - Where is the visitor parking?
      - Where should guests park their cars?
    other:
      - Where can employees park?
      - Where can visitors eat?
      - Where can visitors not park?
  - question: What is the wifi password?
    answer: It is on the card at reception.
    same:
      - What's the password for the wifi?
      - wifi password?
      - What is the Wi-Fi password?
    other:
      - What is the guest wifi password?
      - What is the printer password?
      - What is the wifi network name?
  - question: Can I work from home on Fridays?
    answer: Yes, with your manager's agreement.
    same:
      - Is remote work allowed on Fridays?
      - Am I allowed to work from home on a Friday?
    other:
      - Can I work from home on Mondays?
      - Can I work from abroad?
      - Can I leave early on Fridays?
  - question: How long is maternity leave?
    answer: It is 26 weeks.
    same:
      - How many weeks of maternity leave are there?
      - What is the length of maternity leave?
    other:
      - How long is paternity leave?
      - Is maternity leave paid?
      - How long is bereavement leave?
  - question: Wie viele Urlaubstage haben Mitarbeiter?
    answer: Mitarbeiter haben 28 Urlaubstage.
    same:
      - Wie viele Urlaubstage haben die Mitarbeiter?
    other:
      - Wie viele Urlaubstage haben Praktikanten?
      - Wie viele Krankheitstage haben Mitarbeiter?
  - question: When does the support desk open?
    answer: It opens at 8:00.
    same:
      - What time does the support desk open?
      - At what hour does the help desk open?
    other:
      - When does the support desk close?
      - Where is the support desk?
      - When does the support desk open on holidays?
  - question: What are the support hours on Saturday?
    answer: Support is open 10:00 to 14:00 on Saturdays.
    same:
      - When is support open on Saturday?
      - When is support available on Saturdays?
      - What time is the support desk open on Saturday?
      - Saturday support hours?
      - When can I reach support on a Saturday?
      - On Saturdays, what hours does support work?
    other:
      - What are the support hours on weekdays?
      - What are the support hours on weekends?
      - What are the support hours?
      - When is support open on Monday?
  - question: When is the office open on Saturday?
    answer: 10am to 2pm.
    same:
      - What are the office's Saturday hours?
      - What are the Saturday opening hours?
      - What time does the office open on Saturdays?
      - Is the office open on Saturday?
      - What hours is the office open on Saturdays?
    other:
      - When is the office open on weekdays?
  - question: How many days of annual leave do I get?
    answer: You get 28 days.
    same:
      - How much annual leave do I have?
      - How many vacation days do I get?
      - What is my annual leave entitlement?
      - How many days of holiday do I get a year?
      - What's the annual leave allowance?
      - How many annual leave days do employees get?
    other:
      - How many days of sick leave do I get?
      - How many days of annual leave do interns get?
      - How much vacation do I get in my first year?
      - How many vacation days can I take in one go?
  - question: How many days of annual leave do contractors get?
    answer: They get 10 days.
    same:
      - How much vacation do contractors get?
      - What is the holiday entitlement for contractors?
    other:
      - How much vacation is there?
      - What is the holiday entitlement?
  - question: What is the guest wifi password?
    answer: It is on the card.
    same:
      - What's the wifi password for visitors?
      - Which password do guests use for the wireless network?
    other:
      - What is the wireless password?
      - What's the passcode for the wifi?
  - question: What is the notice period?
    answer: It is 12 weeks since June.
    same:
      - How long is the notice period
      - how much notice do I have to give?
      - notice period?
      - What's our notice period?
      - How many weeks of notice do I need to give?
      - how long is my notice period
    other:
      - What is the notice period during probation?
      - What is the probation period?
      - Who do I give notice to?
      - When does the notice period start?
      - Why is there a notice period?
      - Can the notice period be shortened?
  - question: How many days of holiday do we get?
    answer: 28 days a year.
    same:
      - how much holiday do I get
      - How many vacation days do I have?
      - What is the holiday allowance?
      - holiday days per year?
      - How much paid time off do we get?
    other:
      - How many public holidays are there?
      - How do I book holiday?
      - When can I take holiday?
      - How many days can I carry over?
  - question: What is the door code?
    answer: The door code is 8802.
    same:
      - door code
      - What's the code for the door?
      - Can you tell me the door code?
      - Which code opens the door?
      - what's the entry code for the door
      - Does anyone know the door code?
    other:
      - What is the garage door code?
      - Who knows the door code?
      - How do I change the door code?
      - When does the door code change?
      - What is the alarm code?
  - question: What is the hotel cap in Berlin?
    answer: 165 euros a night.
    same:
      - Hotel cap in Berlin?
      - How much is the hotel cap in Berlin?
      - How high is the Berlin hotel cap?
      - What can I spend on a hotel in Berlin?
      - How much can a Berlin hotel cost per night?
    other:
      - Who sets the hotel cap in Berlin?
      - Why is there a hotel cap in Berlin?
      - Hotel cap in Lisbon?
      - Meals cap in Berlin?
  - question: How long is parental leave?
    answer: Parental leave is 20 weeks.
    same:
      - What is the parental leave?
      - How much parental leave do I get?
      - How many weeks of parental leave do we get?
      - What is the duration of parental leave?
      - parental leave length
      - How long does parental leave last?
    other:
      - Who gets parental leave?
      - How do I get parental leave?
      - When is parental leave paid?
      - How much is parental leave paid?
      - How long is sick leave?
  - question: How many days do I have to return an item?
    answer: You have 14 days to return an item.
    same:
      - How long do I have to return an item?
      - What is the return window?
      - How long is the return period for items?
      - Within how many days must I return an item?
    other:
      - How do I return an item?
      - Where do I return an item?
      - How many items can I return?
      - How much does it cost to return an item?
  - question: Who owns the Figma contract?
    answer: Sam Lee does.
    same:
      - Who is the owner of the Figma contract?
      - Who is responsible for the Figma contract?
      - Figma contract owner?
      - who owns figma
    other:
      - Where is the Figma contract?
      - What is the Figma contract?
      - Who owns the Zendesk contract?
      - Who signed the Figma contract?
  - question: When does the office close on Friday?
    answer: At 14:00.
    same:
      - What time does the office close on Fridays?
      - Friday office closing time?
      - Until when is the office open on Friday?
      - How late is the office open on Fridays?
    other:
      - When does the office open on Friday?
      - Why does the office close on Friday?
      - Who closes the office on Friday?
confirming:
  - question: What time does the warehouse close on Sundays?
    answer: It closes at 13:00 on Sundays.
    same:
      - When does the warehouse close on Sunday?
      - What is the warehouse's closing time on Sundays?
      - How late is the warehouse open on a Sunday?
    other:
      - What time does the warehouse close on weekdays?
      - What time does the warehouse open on Sundays?
      - What time does the canteen close on Sundays?
  - question: How long do refunds take?
    answer: Refunds take five working days.
    same:
      - How many days does a refund take?
      - How long does it take to get a refund?
      - What is the processing time for refunds?
    other:
      - How long do deliveries take?
      - How do I request a refund?
      - How long do international refunds take?
  - question: What is the mileage rate for using my own car?
    answer: It is 42 cents a kilometre.
    same:
      - How much is the mileage reimbursement for my own car?
      - What mileage rate do I get when I drive my personal car?
    other:
      - What is the mileage rate for using my own bike?
      - What is the mileage rate for a rental car?
      - Do I need insurance for using my own car?
  - question: Who is the contact for security incidents?
    answer: Write to the security team's pager.
    same:
      - Who should I contact about a security incident?
      - Who do I report security incidents to?
    other:
      - Who is the contact for payroll problems?
      - What counts as a security incident?
      - Who is the contact for safety incidents in Leeds?
  - question: How do I order a new laptop?
    answer: File a hardware ticket with IT.
    same:
      - How can I request a new laptop?
      - What's the process for ordering a new laptop?
      - I need a new laptop, how do I order one?
    other:
      - How do I order a new monitor?
      - How do I return an old laptop?
      - How often can I order a new laptop?
  - question: What is the training budget for 2026?
    answer: It is 1,500 euros a person.
    same:
      - How much can I spend on training in 2026?
    other:
      - What is the training budget for 2025?
      - What is the travel budget for 2026?
      - Who approves the training budget for 2026?
  - question: Are dogs allowed in the office?
    answer: Yes, on the ground floor.
    same:
      - Can I bring my dog to the office?
      - Does the office allow dogs?
    other:
      - Are cats allowed in the office?
      - Are children allowed in the office?
      - Are dogs allowed in the canteen?
  - question: What is the minimum password length?
    answer: Fourteen characters.
    same:
      - How long must a password be, at minimum?
      - What's the minimum number of characters for a password?
    other:
      - What is the maximum password length?
      - What is the minimum PIN length?
  - question: How do I deploy to production?
    answer: Merge to main and approve the release job.
    same:
      - What are the steps for deploying to production?
      - How can I release to production?
      - how to deploy to prod
    other:
      - How do I deploy to staging?
      - How do I roll back production?
      - When can I deploy to production?
  - question: How long is the probation period for new hires?
    answer: It is six months.
    same:
      - How many months is probation for new employees?
      - What is the length of a new hire's probation period?
    other:
      - How long is the probation period for interns?
      - How long is the onboarding for new hires?
      - Can the probation period for new hires be extended?
  - question: When is the deadline for submitting expense reports?
    answer: The fifth of the next month.
    same:
      - By when do I have to submit my expense report?
      - When are expense reports due?
    other:
      - When is the deadline for submitting timesheets?
      - When is the deadline for approving expense reports?
      - Where do I submit expense reports?
  - question: Is the cafeteria open in August?
    answer: No, it is closed for the whole month.
    same:
      - Will the cafeteria be open during August?
      - Is the canteen open in August?
    other:
      - Is the cafeteria open in July?
      - Is the library open in August?
      - Is the cafeteria open?
  - question: What does the Pro plan cost per month?
    answer: It costs 29 dollars a month.
    same:
      - How much is the Pro plan per month?
      - What is the monthly price of the Pro plan?
    other:
      - What does the Team plan cost per month?
      - What does the Pro plan cost per year?
      - What does the Pro plan include?
  - question: Can part-time staff join the pension scheme?
    answer: Yes, from their first day.
    same:
      - Are part-time employees eligible for the pension scheme?
      - Is the pension scheme open to part-time staff?
    other:
      - Can full-time staff join the pension scheme?
      - Can part-time staff leave the pension scheme?
      - Can part-time staff join the bonus scheme?
  - question: Quels sont les horaires du bureau le samedi ?
    answer: De 10 h à 14 h.
    same:
      - Le samedi, quels sont les horaires du bureau ?
    other:
      - Quels sont les horaires du bureau le dimanche ?
      - Quels sont les horaires du bureau en semaine ?
  - question: How do I export data to CSV?
    answer: Choose File, then Export.
    same:
      - How can I export my data as a CSV file?
      - What's the way to download data as CSV?
    other:
      - How do I import data from CSV?
      - How do I export data to PDF?
